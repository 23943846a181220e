import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Command } from "commander";
import { errorCode } from "../errors.js";
import { readManifest } from "../harnesses/setup/manifest.js";
import { type LastLook, summaryStart } from "../last-look.js";
import { isoTime } from "../machine/clock.js";
import * as OPERATIONS from "../operations/catalog.js";
import { keepWatch } from "../operations/director/keep-watch.js";
import { print } from "./output.js";
import { type Call, requirePresent, show, withBus } from "./perform.js";
import { renderIdentity } from "./render/agents.js";
import { renderOverview, type Screen } from "./render/overview.js";

/** Activity and ages change with no event to announce it. */
const REFRESH_MILLISECONDS = 2000;
const CLEAR_SCREEN = "\x1b[H\x1b[2J";

/** The file has the last look's position, and then the position and time of the one before it. */
function readLastLook(path: string): LastLook | undefined {
  if (!existsSync(path)) return undefined;
  const [position = 0, before, at] = readFileSync(path, "utf8").trim().split(/\s+/).map(Number);
  const last = { position: position || 0, at: statSync(path).mtimeMs };
  return { ...last, before: before && at ? { position: before, at } : undefined };
}

/** A look is no event, since it changes nothing for anyone else. */
function looking(call: Call, home: string, since: string | undefined, isPast: boolean): () => Promise<Screen> {
  const path = join(home, "last-look");
  const start = since === undefined ? summaryStart(readLastLook(path), Date.now()) : undefined;
  return async () => {
    const overview = await call(OPERATIONS.overview, { after: start?.position, since });
    const lines = [overview.position, ...(start ? [start.position, start.at] : [])];
    if (!overview.empty && !isPast && since === undefined) writeFileSync(path, `${lines.join("\n")}\n`);
    const installed = readManifest(home).targets.length > 0;
    return { ...overview, installed, looked_at: start ? isoTime(start.at) : null };
  };
}

export function showOverview({ watch, since }: { watch?: boolean; since?: string }, command: Command): Promise<void> {
  if (watch) requirePresent(command);
  return withBus(command, async (call, door) => {
    const isPast = command.optsWithGlobals().at !== undefined;
    const look = looking(call, door.home.path, since, isPast);
    const render = (screen: Screen): string => renderOverview(screen, since);
    let shown = "";
    try {
      do {
        const screen = await look();
        const text = render(screen);
        if (text !== shown) {
          if (watch && process.stdout.isTTY) print(CLEAR_SCREEN);
          show(command, screen, render);
        }
        shown = text;
        if (!isPast) await door.call(keepWatch, { isLast: !watch });
        if (watch) await door.changes.next(screen.position, REFRESH_MILLISECONDS);
      } while (watch);
    } catch (error) {
      if (errorCode(error) !== "forbidden") throw error;
      // An agent gets its own overview.
      show(command, await call(OPERATIONS.whoami, {}), renderIdentity);
    }
  });
}

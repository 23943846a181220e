import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Command } from "commander";
import { errorCode } from "../errors.js";
import { readManifest } from "../harnesses/setup/manifest.js";
import * as OPERATIONS from "../operations/catalog.js";
import { print } from "./output.js";
import { type Call, requirePresent, show, withBus } from "./perform.js";
import { renderIdentity } from "./render/agents.js";
import { renderOverview, type Screen } from "./render/overview.js";

/** Activity and ages change with no event to announce it. */
const REFRESH_MILLISECONDS = 2000;
const CLEAR_SCREEN = "\x1b[H\x1b[2J";

/** A look is no event, since it changes nothing for anyone else. */
function looking(call: Call, home: string, isPast: boolean): () => Promise<Screen> {
  const path = join(home, "last-look");
  const last = existsSync(path)
    ? { after: Number(readFileSync(path, "utf8")) || 0, at: statSync(path).mtime.toISOString() }
    : undefined;
  return async () => {
    const overview = await call(OPERATIONS.overview, { after: last?.after });
    if (!overview.empty && !isPast) writeFileSync(path, `${overview.position}\n`);
    return { ...overview, installed: readManifest(home).targets.length > 0, looked_at: last?.at ?? null };
  };
}

export function showOverview({ watch }: { watch?: boolean }, command: Command): Promise<void> {
  if (watch) requirePresent(command);
  return withBus(command, async (call, door) => {
    const look = looking(call, door.home.path, command.optsWithGlobals().at !== undefined);
    let shown = "";
    try {
      do {
        const screen = await look();
        const text = renderOverview(screen);
        if (text !== shown) {
          if (watch && process.stdout.isTTY) print(CLEAR_SCREEN);
          show(command, screen, renderOverview);
        }
        shown = text;
        if (watch) await door.changes.next(screen.position, REFRESH_MILLISECONDS);
      } while (watch);
    } catch (error) {
      if (errorCode(error) !== "forbidden") throw error;
      // An agent gets its own overview.
      show(command, await call(OPERATIONS.whoami, {}), renderIdentity);
    }
  });
}

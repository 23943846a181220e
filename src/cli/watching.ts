import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Command } from "commander";
import writeFileAtomic from "write-file-atomic";
import { PostbookError } from "../errors.js";
import { harmlessJson } from "../harmless.js";
import { sleep } from "../machine/clock.js";
import { newName } from "../operations/agents/names.js";
import * as OPERATIONS from "../operations/catalog.js";
import { followLog } from "./follow-log.js";
import { print } from "./output.js";
import { requirePresent, withBus } from "./perform.js";

const LONGEST_RETRY_SECONDS = 60;

export interface WatchOptions {
  exec?: string;
  cursor?: string;
  agent?: string;
  type?: string;
}

/** The change goes to the command's input and never into its line, so an agent's words cannot become shell syntax. */
async function runUntilDone(shellCommand: string, line: string): Promise<void> {
  for (let seconds = 1; ; seconds = Math.min(2 * seconds, LONGEST_RETRY_SECONDS)) {
    const child = spawn(shellCommand, { shell: true, stdio: ["pipe", "inherit", "inherit"] });
    child.stdin.on("error", () => {}).end(`${line}\n`);
    const [status, signal] = await once(child, "exit");
    if (status === 0) return;
    process.stderr.write(
      `postbook: the command ended with ${status ?? signal}. It gets the same change again in ${seconds} s.\n`,
    );
    await sleep(seconds * 1000);
  }
}

function readCursor(path: string, head: number): number {
  const position = existsSync(path) ? Number(readFileSync(path, "utf8")) : head;
  if (Number.isInteger(position) && position <= head) return position;
  throw new PostbookError("invalid_input", `${path} holds no position in this log.`, "Delete it, to go on from now.");
}

/** A named cursor moves only after its change has been handled, so a crash repeats a change and never skips one. */
export function watch(projection: string, { exec, cursor, ...filter }: WatchOptions, command: Command): Promise<void> {
  requirePresent(command);
  return withBus(command, async (call, door) => {
    const path = cursor === undefined ? undefined : join(door.home.path, "cursors", newName(cursor));
    const { position: head } = await call(OPERATIONS.log, { ...filter, projection, after: Number.MAX_SAFE_INTEGER });
    const save = (position: number): void => void (path && writeFileAtomic.sync(path, `${position}\n`));
    const after = path ? readCursor(path, head) : head;
    if (path) mkdirSync(dirname(path), { recursive: true });
    save(after);
    for await (const event of followLog(call, door, { ...filter, projection, after })) {
      const line = harmlessJson({ projection, ...event });
      if (exec) await runUntilDone(exec, line);
      else print(line);
      save(event.seq);
    }
  });
}

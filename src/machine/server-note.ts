import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { sleep } from "./clock.js";
import { type LocalProcess, livenessOf } from "./processes.js";

const POLL_MILLISECONDS = 50;

/** How other commands find the server of a home. */
export interface ServerNote {
  origin: string;
  /** Where it is offered to other machines, if it is. */
  host?: string;
  version: string;
  process: LocalProcess;
  /** The inode of the store that it has open. */
  store?: number | undefined;
}

export function storeInode(home: string): number | undefined {
  return statSync(join(home, "postbook.db"), { throwIfNoEntry: false })?.ino;
}

export function serverNotePath(home: string): string {
  return join(home, "server.json");
}

/** A server that was killed leaves its note behind, so its process is checked. */
export function runningServer(home: string): ServerNote | undefined {
  const note: ServerNote | undefined = existsSync(serverNotePath(home))
    ? JSON.parse(readFileSync(serverNotePath(home), "utf8"))
    : undefined;
  return note && isAlive(note) ? note : undefined;
}

function isAlive({ process }: ServerNote): boolean {
  return livenessOf({ ...process, machine: "" }, "") === "alive";
}

/** Resolves once it has ended, with its pid if there was one. */
export async function stopServer(home: string): Promise<number | undefined> {
  const note = runningServer(home);
  if (!note) return undefined;
  process.kill(note.process.pid, "SIGTERM");
  while (isAlive(note)) await sleep(POLL_MILLISECONDS);
  return note.process.pid;
}

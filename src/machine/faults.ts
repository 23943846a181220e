import { appendFileSync, existsSync, readFileSync, renameSync, statSync } from "node:fs";
import { join } from "node:path";
import { type Failure, PostbookError } from "../errors.js";
import { homePath } from "./paths.js";

const MOST_BYTES = 64 * 1024;

export type Fault = Failure["error"] & { time: string; source: string };

export function faultsPath(home: string = homePath()): string {
  return join(home, "faults.jsonl");
}

/** For what runs where nobody would see its error. It is a plain file, since the store may be what failed. */
export function recordFault(source: string, error: unknown, home?: string): void {
  const path = faultsPath(home);
  const fault: Fault = { time: new Date().toISOString(), source, ...PostbookError.from(error).toJSON().error };
  try {
    if (existsSync(path) && statSync(path).size > MOST_BYTES) renameSync(path, `${path}.1`);
    appendFileSync(path, `${JSON.stringify(fault)}\n`, { mode: 0o600 });
  } catch {
    // Then the home itself is at fault, and `doctor` finds that directly.
  }
}

export function faultsSince(time: number, home: string): Fault[] {
  const lines = existsSync(faultsPath(home)) ? readFileSync(faultsPath(home), "utf8").split("\n") : [];
  // A full disk may have torn a line.
  return lines
    .filter((line) => /^\{"time":.*"\}$/.test(line) && line.lastIndexOf('{"time":') === 0)
    .map((line): Fault => JSON.parse(line))
    .filter((fault) => Date.parse(fault.time) >= time);
}

import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Caller } from "../src/bus/caller.js";
import type { HookEvent } from "../src/harnesses/harness.js";
import { homePath } from "../src/machine/paths.js";
import type { LocalProcess } from "../src/machine/processes.js";
import { runDetached } from "../src/machine/programs.js";

/** The process that catches up renews its marker well within this. */
export const MARKER_MILLISECONDS = 3000;

/** What a hook would have stored, if the store had let it. */
export interface Missed {
  moment: HookEvent["moment"];
  caller: Caller;
  /** The hook's own. For as long as that runs, it may yet succeed. */
  process: LocalProcess;
}

const folder = (): string => join(homePath(), "missed");
export const markerPath = (): string => join(homePath(), "cache", "catching-up");

/** A file, since the store is what fails. Returns its path. */
export function keepMissed(at: number, missed: Missed): string {
  const path = join(folder(), `${at}-${process.pid}.json`);
  const caller = { ...missed.caller, activity: { ...missed.caller.activity, at } };
  mkdirSync(folder(), { recursive: true, mode: 0o700 });
  writeFileSync(`${path}.partial`, JSON.stringify({ ...missed, caller }), { mode: 0o600 });
  renameSync(`${path}.partial`, path);
  return path;
}

/** Oldest first. */
export function missedReports(): (Missed & { path: string })[] {
  const names = existsSync(folder()) ? readdirSync(folder()).filter((name) => name.endsWith(".json")) : [];
  return names.sort().flatMap((name) => {
    const path = join(folder(), name);
    try {
      return { ...JSON.parse(readFileSync(path, "utf8")), path };
    } catch {
      // Another process has just taken it, or a power cut has torn it.
      rmSync(path, { force: true });
      return [];
    }
  });
}

export function renewMarker(): void {
  mkdirSync(dirname(markerPath()), { recursive: true });
  writeFileSync(markerPath(), "");
}

/** Leaves to one process what a hook has no time for: waiting for the store, upgrading it, and storing what was missed. */
export function startCatchingUp(): void {
  const renewedAt = statSync(markerPath(), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  if (Math.abs(Date.now() - renewedAt) < MARKER_MILLISECONDS) return;
  renewMarker();
  runDetached(["waker", "missed"], homePath());
}

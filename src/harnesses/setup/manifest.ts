import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { isSamePath } from "../../machine/paths.js";
import type { Target } from "./setup.js";

/** What Postbook has put on this machine outside its home, so that all of it can be checked and taken back. */
export interface Manifest {
  /** The home as the entries spell it. It may be reached through a link too. */
  home?: string;
  targets: Target[];
  /** The common directories of the repositories that have the guard. */
  guards: string[];
  /** For each changed file, the backup from before Postbook's first change, or null if there was no file. */
  originals: Record<string, string | null>;
}

export function manifestPath(home: string): string {
  return join(home, "installed.json");
}

export function readManifest(home: string): Manifest {
  const stored = existsSync(manifestPath(home)) ? JSON.parse(readFileSync(manifestPath(home), "utf8")) : {};
  return { targets: [], guards: [], originals: {}, ...stored };
}

export function homeAsInstalled(home: string): string {
  const spelt = readManifest(home).home;
  return spelt && isSamePath(spelt, home) ? spelt : home;
}

/** A record that names no profile stands for any. */
export function isSameTarget(left: Target, right: Target): boolean {
  const isSameProfile = isSamePath(left.profile ?? right.profile ?? "", right.profile ?? left.profile ?? "");
  return left.harness === right.harness && isSamePath(left.project ?? "", right.project ?? "") && isSameProfile;
}

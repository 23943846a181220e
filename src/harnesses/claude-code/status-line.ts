import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { claudeFolder } from "./paths.js";

export type StatusLineSetting = { type?: string; command?: string; refreshInterval?: number };

/** The status lines that users had before Postbook's, by the folder of their settings. */
export function keptStatusLinesPath(home: string): string {
  return join(home, "status-lines.json");
}

export function keptStatusLines(home: string): Record<string, StatusLineSetting> {
  const path = keptStatusLinesPath(home);
  return existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : {};
}

export function keptStatusLine(home: string): StatusLineSetting | undefined {
  return keptStatusLines(home)[claudeFolder()];
}

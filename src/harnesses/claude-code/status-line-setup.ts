import { join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { parseJsonc } from "../../jsonc.js";
import type { JsonFile } from "../setup/json-file.js";
import { launcherPath, writeLauncher } from "../setup/launcher.js";
import { applyChanges, type Direction, type FileChange, planChanges, readConfig } from "../setup/plan.js";
import { jsonFile } from "../setup/setup.js";
import { shellWord } from "../setup/shell.js";
import { claudeFolder } from "./paths.js";
import { keptStatusLines, keptStatusLinesPath, type StatusLineSetting } from "./status-line.js";

/** Without it, the line is not drawn again while the session is idle. */
const REFRESH_SECONDS = 5;
const KEY = "statusLine";

function isOurs(setting: StatusLineSetting | undefined): boolean {
  return /postbook'? statusline/.test(setting?.command ?? "");
}

/** Claude Code has one status line, so Postbook's runs the user's own and adds to its output. */
export function setUpStatusLine(
  direction: Direction,
  home: string,
  mode: "plan" | "write",
  folder: string = claudeFolder(),
): FileChange[] {
  const path = join(folder, "settings.json");
  const present = parseJsonc(readConfig(path), path)[KEY] as StatusLineSetting | undefined;
  const theirs = isOurs(present) ? keptStatusLines(home)[folder] : present;

  const add = (file: JsonFile): void => {
    const command = `${shellWord(launcherPath(home))} statusline${theirs?.command ? " --after-own" : ""}`;
    file.merge([KEY], {
      type: "command",
      command,
      refreshInterval: file.get([KEY, "refreshInterval"]) ?? REFRESH_SECONDS,
    });
  };
  const remove = (file: JsonFile): void => {
    if (!isOurs(file.get([KEY]))) return;
    if (theirs?.command) file.set([KEY, "command"], theirs.command);
    if (theirs?.refreshInterval === undefined) file.remove(theirs?.command ? [KEY, "refreshInterval"] : [KEY]);
  };
  const changes = planChanges([jsonFile(path, add, remove)], direction, home);
  if (mode === "plan") return changes;
  if (direction === "add") {
    writeLauncher(home);
    writeFileAtomic.sync(
      keptStatusLinesPath(home),
      JSON.stringify({ ...keptStatusLines(home), [folder]: theirs ?? {} }),
      { mode: 0o600 },
    );
  }
  return applyChanges(changes, direction, home);
}

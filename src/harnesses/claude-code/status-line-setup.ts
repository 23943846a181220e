import { join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { parseJsonc } from "../../jsonc.js";
import type { JsonFile } from "../setup/json-file.js";
import { launcherPath, writeLauncher } from "../setup/launcher.js";
import { applyChanges, type FileChange, type Intent, planChanges, readConfig } from "../setup/plan.js";
import { jsonFile, type ManagedFile } from "../setup/setup.js";
import { shellWord } from "../setup/shell.js";
import { claudeFolder } from "./paths.js";
import { keptStatusLines, keptStatusLinesPath, type StatusLineSetting } from "./status-line.js";

/** Without it, the line is not drawn again while the session is idle. */
const REFRESH_SECONDS = 5;
const KEY = "statusLine";

function isOurs(setting: StatusLineSetting | undefined): boolean {
  return /\/bin\/postbook'? statusline/.test(setting?.command ?? "");
}

/** Puts back what the user had, and adds nothing. It is part of uninstalling Claude Code's set-up. */
export function statusLineRemoval(home: string, folder: string): ManagedFile {
  const remove = (file: JsonFile): void => {
    if (!isOurs(file.get([KEY]))) return;
    const theirs = keptStatusLines(home)[folder];
    if (theirs?.command) file.set([KEY, "command"], theirs.command);
    if (theirs?.refreshInterval === undefined) file.remove(theirs?.command ? [KEY, "refreshInterval"] : [KEY]);
  };
  return jsonFile(join(folder, "settings.json"), () => {}, remove);
}

/** Claude Code has one status line, so Postbook's runs the user's own and adds to its output. */
export function setUpStatusLine(
  intent: Intent,
  home: string,
  mode: "plan" | "write",
  folder: string = claudeFolder(),
): FileChange[] {
  const { path, remove } = statusLineRemoval(home, folder);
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
  const changes = planChanges([{ ...jsonFile(path, add, () => {}), remove }], intent, home);
  if (mode === "plan") return changes;
  if (intent === "add") {
    writeLauncher(home);
    writeFileAtomic.sync(
      keptStatusLinesPath(home),
      JSON.stringify({ ...keptStatusLines(home), [folder]: theirs ?? {} }),
      { mode: 0o600 },
    );
  }
  return applyChanges(changes, intent, home);
}

/** From every folder of settings that has had it. */
export function removeStatusLines(home: string, mode: "plan" | "write"): FileChange[] {
  return [...new Set([claudeFolder(), ...Object.keys(keptStatusLines(home))])].flatMap((folder) =>
    setUpStatusLine("remove", home, mode, folder),
  );
}

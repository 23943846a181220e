import { mkdirSync } from "node:fs";
import writeFileAtomic from "write-file-atomic";
import { checkSetting, settingsPath } from "../../settings.js";
import { JsonFile } from "./json-file.js";
import { readConfig } from "./plan.js";

/** Changes one setting and keeps the file's comments. Without a value it goes back to its default. */
export function writeSetting(home: string, name: string, value: unknown): void {
  const path = settingsPath(home);
  const file = new JsonFile(readConfig(path), path);
  if (value === undefined) {
    file.remove([name]);
  } else {
    checkSetting(name, value);
    file.set([name], value);
  }
  mkdirSync(home, { recursive: true, mode: 0o700 });
  writeFileAtomic.sync(path, file.text, { mode: 0o600 });
}

import { mkdirSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { shellWord } from "./shell.js";

export function launcherPath(home: string): string {
  return join(home, "bin", "postbook");
}

/** Writes the script that hooks call. Its path never changes, whichever Node and Postbook it points at. */
export function writeLauncher(home: string): string {
  const path = launcherPath(home);
  const script = `#!/bin/sh
export POSTBOOK_HOME=${shellWord(home)}
exec ${shellWord(process.execPath)} ${shellWord(realpathSync(process.argv[1] as string))} "$@"
`;
  mkdirSync(dirname(path), { recursive: true });
  writeFileAtomic.sync(path, script, { mode: 0o700 });
  return path;
}

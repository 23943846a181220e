import { cpSync, mkdirSync, renameSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { shellWord } from "./shell.js";

export function launcherPath(home: string): string {
  return join(home, "bin", "postbook");
}

/** npx may empty its cache at any time, so a Postbook that runs from there is copied into the home. */
function lastingProgram(home: string): string {
  const program = join(__dirname, "postbook.cjs");
  const [modules] = /^.*\/_npx\/[^/]+\/node_modules(?=\/)/.exec(program) ?? [];
  if (!modules) return program;
  const rest = program.slice(modules.length);
  const [copy, partial] = [join(home, "app"), join(home, "app.partial")];
  rmSync(partial, { recursive: true, force: true });
  cpSync(modules, join(partial, "node_modules"), { recursive: true, verbatimSymlinks: true });
  rmSync(copy, { recursive: true, force: true });
  renameSync(partial, copy);
  return join(copy, "node_modules", rest as string);
}

/** Writes the script that harnesses and hooks call. Its path never changes, whichever Node and Postbook it finds. */
export function writeLauncher(home: string): string {
  const path = launcherPath(home);
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  const script = `#!/bin/sh
# Written by \`postbook install\`. If Node or Postbook has moved, it takes the one on the path.
export POSTBOOK_HOME=${shellWord(home)}
node=${shellWord(process.execPath)}
program=${shellWord(lastingProgram(home))}
[ -x "$node" ] || node=$(command -v node)
# This path has no link in it, so Node is spared the time of looking for one.
[ -f "$program" ] && [ -n "$node" ] && exec "$node" --preserve-symlinks-main "$program" "$@"
program=$(command -v postbook)
if [ -n "$node" ] && [ -n "$program" ] && ! [ "$program" -ef "$0" ]; then exec "$node" "$program" "$@"; fi
case $1 in hook | statusline | waker) exit 0 ;; esac
echo "postbook: Node or Postbook is gone. Install them, then run: postbook install" >&2
exit 1
`;
  writeFileAtomic.sync(path, script, { mode: 0o700 });
  return path;
}

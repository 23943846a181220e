import {
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmdirSync,
  rmSync,
} from "node:fs";
import { dirname, join } from "node:path";
import writeFileAtomic from "write-file-atomic";

/** The name of the script in git's common directory. Where it is missing, the hook's line does nothing. */
export const GUARD_SCRIPT = "postbook-guard";

/** It names no path on this machine, so it can be committed, and can sit in a hook that all repositories share. */
const LINE = `postbook_guard="$(git rev-parse --git-common-dir)/${GUARD_SCRIPT}"; if [ -f "$postbook_guard" ]; then sh "$postbook_guard" || exit 1; fi # Postbook's guard\n`;
/** A folder beside the hooks keeps the name of a hook that is moved there, and its depth, which relative links need. */
const KEPT = ".before-postbook/pre-commit";
const OWN_HOOK = `#!/bin/sh\n${LINE}`;
/** The links are made at each run, since a hook may get new neighbours at any time. */
const WRAPPER = `#!/bin/sh
# Postbook's guard. The hook that was here runs from the folder $kept, where links give it the same neighbours.
hooks="$(CDPATH= cd -P "$(dirname "$0")" && pwd)"; kept="$hooks${dirname(KEPT)}"; name=pre-commit
if [ -L "$0" ]; then name="$(basename "$0")"; fi
if [ "$name" = pre-commit ]; then
${LINE}fi
if [ ! -d "$kept" ]; then echo "$kept is missing, so the hook that was kept there has not run." >&2; exit 0; fi
for file in "$hooks"/* "$hooks"/.[!.]*; do
  each="\${file##*/}"
  if [ "$each" = pre-commit ] || [ ! -e "$file" ] || [ -L "$kept/$each" ] || [ -e "$kept/$each" ]; then continue; fi
  if [ "$file" -ef "$0" ]; then ln -s pre-commit "$kept/$each"; else ln -s "../\${hooks##*/}/$each" "$kept/$each"; fi
done
if [ -x "$kept/$name" ]; then exec "$kept/$name" "$@"; fi
`;
/** The first release wrote this one, whose kept hook finds no neighbours. */
const FIRST_WRAPPER = `${OWN_HOOK}kept="$(dirname "$0")${KEPT}"\nif [ -x "$kept" ]; then exec "$kept" "$@"; fi\n`;
const SHELL_SHEBANG = /^#!(?=.*[/ ](ba|da|z|k)?sh[ \n]).*\n/;

/** Latin-1 gives back the same bytes, whatever the hook is written in. */
function read(hook: string): string | undefined {
  return existsSync(hook) ? readFileSync(hook, "latin1") : undefined;
}

export function hasGuardLine(folder: string): boolean {
  const text = read(join(folder, "pre-commit"));
  return !!text?.includes(LINE) && text !== FIRST_WRAPPER;
}

/** Whether git also runs this file as another hook, which the guard is not to stop. */
function hasAliases(hook: string): boolean {
  const others = readdirSync(dirname(hook)).map((name) => join(dirname(hook), name));
  return others.some((other) => other !== hook && existsSync(other) && realpathSync(other) === realpathSync(hook));
}

/**
 * A shell hook gets one more line and keeps its name, since hook managers dispatch on that. Any other hook,
 * a link or a disabled one is moved aside and run afterwards.
 */
export function addGuardLine(folder: string): void {
  if (hasGuardLine(folder)) return;
  const hook = join(folder, "pre-commit");
  const stat = lstatSync(hook, { throwIfNoEntry: false });
  const text = read(hook) ?? "";
  if (text === FIRST_WRAPPER) {
    writeFileAtomic.sync(hook, WRAPPER);
    return;
  }
  if (stat?.isFile() && stat.mode & 0o100 && SHELL_SHEBANG.test(text) && !hasAliases(hook)) {
    writeFileAtomic.sync(
      hook,
      Buffer.from(
        text.replace(SHELL_SHEBANG, (shebang) => shebang + LINE),
        "latin1",
      ),
    );
    return;
  }
  mkdirSync(folder, { recursive: true });
  if (stat) {
    const kept = folder + KEPT;
    mkdirSync(dirname(kept), { recursive: true });
    // Another tool has replaced the wrapper, and with it the hook that was kept for that.
    if (lstatSync(kept, { throwIfNoEntry: false })) renameSync(kept, `${kept}.${Date.now()}`);
    renameSync(hook, kept);
  }
  writeFileAtomic.sync(hook, stat ? WRAPPER : OWN_HOOK, { mode: 0o755 });
}

/** The links go, and what the hook has written beside itself follows it. Hooks that were kept earlier stay. */
function clearAway(kept: string, folder: string): void {
  for (const name of readdirSync(kept).filter((each) => !/^pre-commit\.\d+$/.test(each))) {
    if (lstatSync(join(kept, name)).isSymbolicLink()) rmSync(join(kept, name));
    else if (!existsSync(join(folder, name))) renameSync(join(kept, name), join(folder, name));
  }
  if (readdirSync(kept).length === 0) rmdirSync(kept);
}

export function removeGuardLine(folder: string): void {
  const hook = join(folder, "pre-commit");
  const text = read(hook);
  const kept = folder + KEPT;
  const isWrapper = text === WRAPPER || text === FIRST_WRAPPER;
  if (isWrapper && lstatSync(kept, { throwIfNoEntry: false })) {
    renameSync(kept, hook);
    clearAway(dirname(kept), folder);
  } else if (text === OWN_HOOK || isWrapper) rmSync(hook);
  else if (text?.includes(LINE)) writeFileAtomic.sync(hook, Buffer.from(text.replace(LINE, ""), "latin1"));
}

import { existsSync, lstatSync, mkdirSync, readdirSync, readFileSync, renameSync, rmdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import writeFileAtomic from "write-file-atomic";

/** The name of the script in git's common directory. Where it is missing, the hook's line does nothing. */
export const GUARD_SCRIPT = "postbook-guard";

/** It names no path on this machine, so it can be committed, and can sit in a hook that all repositories share. */
const LINE = `postbook_guard="$(git rev-parse --git-common-dir)/${GUARD_SCRIPT}"; if [ -f "$postbook_guard" ]; then sh "$postbook_guard" || exit 1; fi # Postbook's guard\n`;
/** A folder beside the hooks keeps the name of a hook that is moved there, and its depth, which relative links need. */
const KEPT = ".before-postbook/pre-commit";
const OWN_HOOK = `#!/bin/sh\n${LINE}`;
const WRAPPER = `${OWN_HOOK}kept="$(dirname "$0")${KEPT}"\nif [ -x "$kept" ]; then exec "$kept" "$@"; fi\n`;
const SHELL_SHEBANG = /^#!(?=.*[/ ](ba|da|z|k)?sh[ \n]).*\n/;

/** Latin-1 gives back the same bytes, whatever the hook is written in. */
function read(hook: string): string | undefined {
  return existsSync(hook) ? readFileSync(hook, "latin1") : undefined;
}

export function hasGuardLine(folder: string): boolean {
  return read(join(folder, "pre-commit"))?.includes(LINE) ?? false;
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
  if (stat?.isFile() && stat.mode & 0o100 && SHELL_SHEBANG.test(text)) {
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

export function removeGuardLine(folder: string): void {
  const hook = join(folder, "pre-commit");
  const text = read(hook);
  const kept = folder + KEPT;
  if (text === WRAPPER && lstatSync(kept, { throwIfNoEntry: false })) {
    renameSync(kept, hook);
    if (readdirSync(dirname(kept)).length === 0) rmdirSync(dirname(kept));
  } else if (text === OWN_HOOK || text === WRAPPER) rmSync(hook);
  else if (text?.includes(LINE)) writeFileAtomic.sync(hook, Buffer.from(text.replace(LINE, ""), "latin1"));
}

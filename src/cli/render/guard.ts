import type { GuardChange } from "../../harnesses/guard/install.js";
import type { FileCheck, Trespass } from "../../operations/files/check-files.js";
import { dim, warning } from "./style.js";
import { folder, joined, oneLine, until } from "./words.js";

const LISTED_FILES = 10;

const HEADINGS: Record<FileCheck["verdict"], string> = {
  clear: "",
  warned: "Postbook: this commit touches files that others have reserved.",
  overridden: "Postbook: you overrode these reservations, and that is logged.",
  refused: "Postbook stopped this commit: it touches files that others have reserved.",
};

function trespassLines({ file, reservation }: Trespass): string {
  const { holder, path, reason, worktree, expires_at } = reservation;
  const holding = `${holder} holds ${path} in ${folder(worktree)}, ${until(expires_at)}`;
  return `  ${oneLine(file)}\n    ${oneLine(joined(": ", holding, reason))}`;
}

export function renderFileCheck({ verdict, trespasses }: FileCheck): string {
  return joined(
    "\n",
    warning(HEADINGS[verdict]),
    ...trespasses.slice(0, LISTED_FILES).map(trespassLines),
    trespasses.length > LISTED_FILES && `  and ${trespasses.length - LISTED_FILES} more`,
    verdict === "refused" &&
      "Unstage them, ask the holder, or wait for them with `postbook reserve --queue`.\nTo commit anyway: POSTBOOK_GUARD=override git commit ...",
  );
}

export function renderGuardInstalled({
  hooks,
  per_worktree,
  left_alone,
  moved = [],
  strict,
}: GuardChange & { strict?: boolean }): string {
  return joined(
    "\n",
    "The guard now checks commits in this repository and its worktrees.",
    ...hooks.map((hook) => dim(`  ${folder(hook)}`)),
    ...moved.map((hook) => `Your own hook has moved to ${folder(hook)}, and runs after the guard.`),
    strict !== undefined && `A reservation held in another worktree ${strict ? "stops a commit too" : "only warns"}.`,
    left_alone && warning(`${folder(left_alone)} cannot be added to. After each \`lefthook install\`, run this again.`),
    per_worktree &&
      "The hooks lie inside each worktree. Commit the guard's line, so that new\nworktrees have it too. It does nothing on a machine without the guard.",
  );
}

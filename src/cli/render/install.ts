import type { Outcome } from "../../harnesses/setup/install.js";
import type { FileChange } from "../../harnesses/setup/plan.js";
import { changedLines } from "../../harnesses/setup/preview.js";
import { bold, dim, good, warning } from "./style.js";
import { aligned } from "./table.js";
import { count, folder, joined, wrapped } from "./words.js";

/** An outcome without the files' texts, which may hold other programs' secrets. */
export type Report = Omit<Outcome, "changes"> & { changes: { path: string; backup?: string }[] };

export function reported({ changes, ...outcome }: Outcome): Report {
  return { ...outcome, changes: changes.map(({ path, backup }) => ({ path, ...(backup && { backup }) })) };
}

function coloured(line: string): string {
  return (line.startsWith("+") ? good : line.startsWith("-") ? warning : dim)(line);
}

export function renderChanges(changes: FileChange[]): string {
  return changes
    .flatMap((change) => [bold(folder(change.path)), ...changedLines(change).map((line) => `  ${coloured(line)}`), ""])
    .join("\n");
}

/** The summary comes last, where the question is asked. */
export function renderPlan(outcomes: Outcome[]): string {
  const rows = outcomes.flatMap(({ title, changes }) =>
    changes.map((change, index) => [index === 0 ? title : "", folder(change.path), extentOf(change)]),
  );
  if (rows.length === 0) return "";
  return [renderChanges(outcomes.flatMap(({ changes }) => changes)), bold("In all"), ...aligned(rows), ""].join("\n");
}

function extentOf(change: FileChange): string {
  if (change.before === "" || change.after === "") return change.after ? "written" : "removed";
  const [added = 0, removed = 0] = ["+", "-"].map(
    (sign) => changedLines(change).filter((line) => line[0] === sign).length,
  );
  return (
    joined(", ", added && `${count(added, "line")} added`, removed && `${count(removed, "line")} removed`) || "replaced"
  );
}

export function renderMending(plan: {
  outcomes: Outcome[];
  hooks: { path: string; mending: string }[];
  launcher: string | undefined;
}): string {
  return joined(
    "\n",
    renderPlan(plan.outcomes),
    plan.launcher && `${bold(folder(plan.launcher))}\n  is written afresh\n`,
    ...plan.hooks.map(({ path, mending }) => `${bold(folder(path))}\n  ${mending}\n`),
  );
}

export function summary(reports: Report[], done: string, unchanged: string): string {
  const rows = reports.map(({ title, project, changes, error }) => [
    joined(" in ", title, project && folder(project)),
    error ? warning("left alone") : changes.length > 0 ? good(done) : unchanged,
  ]);
  return joined(
    "\n",
    ...aligned(rows),
    ...reports.flatMap(({ error }) => (error ? warning(`${error.message} ${error.hint}`) : [])),
    reports.some(({ changes }) => changes.some(({ backup }) => backup)) &&
      dim("The files as they were are in the backups folder of Postbook's home."),
  );
}

export function renderInstalled(result: {
  dry_run: boolean;
  harnesses: Report[];
  skipped: string[];
  waking: boolean;
}): string {
  const { dry_run, harnesses, skipped, waking } = result;
  const absent = skipped.length > 0 && dim(wrapped(`Not on this machine, so skipped: ${skipped.join(", ")}.`));
  if (harnesses.length === 0) return joined("\n", absent, "Name one with --harness, or see the snippets with --print.");
  const table = joined("\n", summary(harnesses, dry_run ? "would be set up" : "set up", "up to date"), absent);
  if (dry_run || harnesses.every(({ error }) => error)) return table;
  const steps = harnesses.flatMap(({ title, next_steps }) => next_steps.map((step) => `${title}: ${step}`));
  return joined(
    "\n\n",
    table,
    wrapped(
      waking
        ? "Waking is on: mail starts a turn in an idle session, which uses tokens. `postbook install --no-wake` turns that off."
        : "Waking is off: an idle session sees its mail at its next prompt. `postbook install --wake` turns it on.",
    ),
    joined(
      "\n",
      bold("Next"),
      ...["Restart or resume your sessions, and give each a prompt.", ...steps].map((step) => `- ${wrapped(step, 2)}`),
    ),
  );
}

export function renderUninstalled({ dry_run, harnesses }: { dry_run: boolean; harnesses: Report[] }): string {
  const touched = harnesses.filter(({ changes, error }) => changes.length > 0 || error);
  if (touched.length === 0) return "Postbook is not set up there.";
  return joined(
    "\n",
    summary(touched, dry_run ? "would be removed" : "removed", ""),
    !dry_run && "Your mail is kept. Running sessions keep the tools until they restart.",
  );
}

export function renderSnippets({ files }: { files: { path: string; text: string }[] }): string {
  return files.map(({ path, text }) => `${bold(`# ${folder(path)}`)}\n${text}`).join("\n");
}

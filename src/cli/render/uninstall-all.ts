import type { FileChange } from "../../harnesses/setup/plan.js";
import { type Report, renderChanges, summary } from "./install.js";
import { bold, dim, warning } from "./style.js";
import { aligned } from "./table.js";
import { count, folder, joined } from "./words.js";

interface AllUninstalled {
  dry_run: boolean;
  harnesses: Report[];
  guards: string[];
  status_line: boolean;
  stopped: number[];
  not_found: string[];
  kept: { path: string; bytes: number }[];
}

export function renderUninstallAllPlan({ changes, guards }: { changes: FileChange[]; guards: string[] }): string {
  return joined(
    "\n",
    renderChanges(changes),
    ...guards.map((path) => `${bold(folder(path))}\n  ${dim("the commit guard is removed")}\n`),
  );
}

export function renderAllUninstalled({
  dry_run,
  harnesses,
  guards,
  status_line,
  stopped,
  not_found,
  kept,
}: AllUninstalled): string {
  const missing =
    not_found.length > 0 &&
    joined(
      "\n",
      warning("Postbook was set up in these folders, which are no longer there"),
      ...not_found.map((path) => `  ${folder(path)}`),
      "If you have moved a project, run `postbook uninstall --all` in its new place too.",
    );
  if (dry_run) return joined("\n\n", missing, "Nothing was changed.");
  const rows = kept.map(({ path, bytes }) => [
    `  ${folder(path)}`,
    dim(`${Math.ceil(bytes / 1024).toLocaleString("en")} KiB`),
  ]);
  return joined(
    "\n\n",
    joined(
      "\n",
      summary(harnesses, "removed", ""),
      status_line && "Your status line is as it was.",
      guards.length > 0 && `Removed ${count(guards.length, "commit guard")}.`,
      stopped.length > 0 && `Stopped what ran in the background: pid ${stopped.join(", ")}.`,
    ),
    missing,
    kept.length > 0
      ? joined("\n", bold("Kept"), ...aligned(rows), dim("`postbook uninstall --all --purge` deletes these too."))
      : "No data is left.",
    "Restart any session that is still running. Then: npm uninstall -g postbook",
  );
}

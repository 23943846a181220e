import type { Command } from "commander";
import { errorCode } from "../../errors.js";
import { installGuard, uninstallGuard } from "../../harnesses/guard/install.js";
import { GUARD_STOPS, stagedFiles } from "../../harnesses/guard/staged.js";
import { isSwitchedOff } from "../../machine/opt-out.js";
import * as OPERATIONS from "../../operations/catalog.js";
import { checkInParts } from "../../operations/files/check-in-parts.js";
import { subcommand } from "../help.js";
import { show, withBus } from "../perform.js";
import { renderFileCheck, renderGuardInstalled } from "../render/guard.js";

export function addGuardCommands(program: Command): void {
  const guard = subcommand(
    program,
    "guard",
    "Stop commits that touch someone else's reservation",
    "postbook guard install",
  );

  subcommand(guard, "install", "Add the check to this repository's pre-commit hook", "postbook guard install --strict")
    .option("--strict", "also stop them where the holder works in another worktree")
    .option("--no-strict", "only warn there (the default)")
    .action(({ strict }, command) =>
      withBus(command, async (call, door) => {
        const setting = strict === undefined ? {} : await call(OPERATIONS.setStrict, { strict });
        show(command, { ...(await installGuard(process.cwd(), door.home.path)), ...setting }, renderGuardInstalled);
      }),
    );

  subcommand(guard, "uninstall", "Take the check out again", "postbook guard uninstall").action(
    async (_options, command) =>
      show(command, await uninstallGuard(process.cwd()), ({ hooks }) =>
        hooks.length > 0 ? "The guard is removed." : "This repository has no guard.",
      ),
  );

  subcommand(
    guard,
    "check",
    `Check the staged files, as the hook does; exit ${GUARD_STOPS} stops a commit`,
    "postbook guard check",
  ).action(async (_options, command) => {
    const files = await stagedFiles(process.cwd());
    if (files.length === 0 || isSwitchedOff(process.cwd())) return;
    const override = process.env.POSTBOOK_GUARD === "override";
    const checked = await withBus(command, (call) =>
      checkInParts(files, (part) => call(OPERATIONS.checkFiles, { files: part, via: "commit", override })).catch(
        (error) => {
          // A file that cannot be judged may be reserved.
          if (errorCode(error) !== "too_large" || override) throw error;
          process.stderr.write(`Postbook: ${error.message} To commit anyway, set POSTBOOK_GUARD=override.\n`);
          process.exitCode = GUARD_STOPS;
        },
      ),
    );
    if (!checked) return;
    if (checked.verdict === "refused") process.exitCode = GUARD_STOPS;
    show(command, checked, renderFileCheck);
  });
}

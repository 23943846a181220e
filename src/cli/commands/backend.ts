import type { Command } from "commander";
import { homePath } from "../../machine/paths.js";
import { upgradeBackend } from "../../operations/log/upgrade-backend.js";
import { backendStatus } from "../../store/backends/status.js";
import { currentHub, logIn, logOut, setBackend, setCopyAside } from "../../store/backends/switching.js";
import { subcommand } from "../help.js";
import { EXIT } from "../output.js";
import { perform, requireOutsideHarness, show } from "../perform.js";
import { renderBackend } from "../render/backend.js";
import { catchUpProgress } from "../render/progress.js";
import { folder, joined } from "../render/words.js";
import { secretOf } from "../secret-input.js";

async function showStatus(command: Command, note?: string): Promise<boolean> {
  const status = await backendStatus(homePath(), catchUpProgress(command));
  show(command, { ...status, ...(note && { note }) }, (shown) => joined("\n", renderBackend(shown), note));
  return !status.problem;
}

export function addBackendCommands(program: Command): void {
  const backend = subcommand(program, "backend", "Choose where the log lives", "postbook backend status");
  subcommand(backend, "status", "Show the backend, and whether it answers", "postbook backend status").action(
    async (_options, command) => {
      if (!(await showStatus(command))) process.exitCode = EXIT.failed;
    },
  );

  subcommand(
    backend,
    "set <backend>",
    "Switch to sqlite, a hub's URL or a PostgreSQL connection string; - reads it from the input",
    "postbook backend set https://hub.example.com",
    "postbook backend set postgres://postbook@db.example.com/postbook",
    "postbook backend set sqlite",
  )
    .option("--allow-http", "accept a hub without TLS that is not on this machine")
    .action(async (typed, { allowHttp = false }, command) => {
      requireOutsideHarness();
      const warning = await setBackend(homePath(), await secretOf(typed, "Backend"), allowHttp);
      await showStatus(
        command,
        joined(
          "\n",
          warning,
          "No mail was moved: local mail stays where it is. `postbook export` and `import` move it.",
        ),
      );
    });

  subcommand(
    backend,
    "upgrade",
    "Allow this release's new events in a shared log, which older releases then cannot use",
    "postbook backend upgrade",
  ).action((_options, command) =>
    perform(command, upgradeBackend, {}, ({ upgraded }) =>
      upgraded
        ? "Upgraded. Every machine that uses this log now needs this release or a later one."
        : "It was upgraded already.",
    ),
  );

  subcommand(backend, "reset", "Set this machine's copy aside, and start a new one", "postbook backend reset").action(
    async (_options, command) => {
      requireOutsideHarness();
      const aside = setCopyAside(homePath());
      await showStatus(
        command,
        aside && `The old copy is now a home of its own: POSTBOOK_HOME=${folder(aside)} postbook export`,
      );
    },
  );

  subcommand(
    program,
    "login [token]",
    "Store an account's token for the hub; without one, it is asked for",
    "postbook login",
    "postbook login < token.txt",
  ).action(async (typed, _options, command) => {
    requireOutsideHarness();
    currentHub(homePath());
    await logIn(homePath(), await secretOf(typed, "Token"));
    await showStatus(
      command,
      process.env.POSTBOOK_TOKEN && "POSTBOOK_TOKEN is set here, and outranks the stored token.",
    );
  });

  subcommand(program, "logout", "Forget the hub's token, and delete the copy of its log", "postbook logout").action(
    (_options, command) => {
      requireOutsideHarness();
      show(
        command,
        { logged_out: logOut(homePath()) },
        ({ logged_out }) =>
          `Logged out of ${logged_out}. It is still the backend; \`postbook backend set sqlite\` goes back to local mail.`,
      );
    },
  );
}

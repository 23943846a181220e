import type { Command } from "commander";
import { homePath } from "../../machine/paths.js";
import { newName } from "../../operations/agents/names.js";
import * as OPERATIONS from "../../operations/catalog.js";
import { nameDatabase } from "../../store/backends/switching.js";
import { subcommand } from "../help.js";
import { asDirector, perform, show } from "../perform.js";
import { renderAccount, renderAccounts } from "../render/backend.js";
import { secretOf } from "../secret-input.js";

export function addAccountCommands(program: Command): void {
  const account = subcommand(program, "account", "Manage those whom this hub serves", "postbook account create sam");
  subcommand(
    account,
    "create <name>",
    "Make an account, and show its token",
    "postbook account create laptop --own-log",
    "postbook account create sam",
  )
    .option("--own-log", "share this machine's log, instead of starting another")
    .option("--database <name>", "keep its log in this database")
    .action((name, { ownLog, database }, command) =>
      perform(command, OPERATIONS.createAccount, { name, own_log: ownLog, database }, renderAccount),
    );
  subcommand(account, "list", "Show each one's state and log", "postbook account list").action((_options, command) =>
    perform(command, OPERATIONS.listAccounts, {}, renderAccounts),
  );
  subcommand(account, "rotate <name>", "Replace its token", "postbook account rotate sam").action(
    (name, _options, command) => perform(command, OPERATIONS.rotateAccount, { name }, renderAccount),
  );
  subcommand(account, "revoke <name>", "End its token, and keep its log", "postbook account revoke sam").action(
    (name, _options, command) => perform(command, OPERATIONS.revokeAccount, { name }, renderAccount),
  );
  subcommand(
    account,
    "subscription <name> <status>",
    "Set it to none, active, past_due or canceled",
    "postbook account subscription sam active",
  ).action((name, status, _options, command) =>
    perform(command, OPERATIONS.setSubscription, { name, status }, renderAccount),
  );
  subcommand(
    account,
    "database <name> [url]",
    "Name a PostgreSQL database for accounts; without a URL, it is asked for",
    "postbook account database second postgres://postbook@db2.example.com/postbook",
  ).action((typed, url, _options, command) =>
    asDirector(command, async () => {
      const name = newName(typed);
      show(
        command,
        { name, ...(await nameDatabase(homePath(), name, await secretOf(url, "Connection string"))) },
        (named) =>
          `${named.name} is ${named.url}. Name it on every hub, and use \`account create NAME --database ${name}\`. ${named.warning ?? ""}`.trim(),
      );
    }),
  );
}

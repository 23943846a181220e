import type { Command } from "commander";
import * as OPERATIONS from "../../operations/catalog.js";
import { subcommand } from "../help.js";
import { perform } from "../perform.js";
import { renderAgent, renderAgents, renderIdentity } from "../render/agents.js";
import { orStandardInput } from "../text-input.js";

export function addAgentCommands(program: Command): void {
  subcommand(
    program,
    "agents",
    "List agents: where they work, on what, and if they are alive",
    "postbook agents --repo .",
  )
    .option("--repo <name>", "only this repository; . for the one you are in")
    .option("--team <name>", "only this team's slots")
    .option("--all", "also those who are retired, or offline for a week")
    .action((options, command) => perform(command, OPERATIONS.listAgents, options, renderAgents));

  subcommand(program, "whoami", "Show who you are here", "postbook whoami").action((_options, command) =>
    perform(command, OPERATIONS.whoami, {}, renderIdentity),
  );

  subcommand(program, "claim <name>", "Take or resume a name in this terminal or session", "postbook claim alice")
    .option("--force", "take it from another live session")
    .action((name, options, command) => perform(command, OPERATIONS.claim, { ...options, name }, renderIdentity));

  subcommand(program, "unclaim", "Give the name up; its mailbox stays", "postbook unclaim").action(
    (_options, command) =>
      perform(command, OPERATIONS.unclaim, {}, ({ unclaimed }) =>
        unclaimed ? `You are no longer ${unclaimed}. Its mail is kept.` : "Nothing was claimed here.",
      ),
  );

  subcommand(
    program,
    "status <status>",
    "Publish idle, working, waiting or offline, and your task",
    'postbook status working --task "Token refresh" --work-item acme/api#12',
    'postbook status idle --task ""',
  )
    .option("--task <text>", "what you are doing; empty clears it")
    .option("--work-item <item>", "the issue that it belongs to; empty clears it")
    .action((status, { task, workItem }, command) =>
      perform(command, OPERATIONS.setStatus, { status, task, work_item: workItem }, renderAgent),
    );

  subcommand(
    program,
    "rename <name> [new-name]",
    "Rename an agent; the old name forwards",
    "postbook rename backend          # yourself",
    "postbook rename api-2 reviewer   # another, as the director",
  ).action((first, second, _options, command) =>
    perform(
      command,
      OPERATIONS.rename,
      second === undefined ? { name: first } : { agent: first, name: second },
      renderAgent,
    ),
  );

  subcommand(
    program,
    "profile <agent>",
    "Show a role and charter, or as the director set them",
    'postbook profile bob --role reviewer --charter "Review; never push."',
    "postbook profile bob --charter - < charter.md",
  )
    .option("--role <role>", "a short label; empty clears it")
    .option("--charter <text>", "standing instructions; - for standard input, empty clears it")
    .action(async (agent, { role, charter }, command) => {
      const input = { agent, role, charter: await orStandardInput(charter) };
      await perform(command, OPERATIONS.profile, input, renderAgent);
    });
}

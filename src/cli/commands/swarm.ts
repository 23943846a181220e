import type { Command } from "commander";
import { ENGINES } from "../../events/catalog.js";
import * as OPERATIONS from "../../operations/catalog.js";
import { listRecordings } from "../../swarm/recordings.js";
import { repeated } from "../arguments.js";
import { attach } from "../attach.js";
import { subcommand } from "../help.js";
import { launchWith, stop } from "../launching.js";
import { asDirector, perform, show } from "../perform.js";
import { renderLaunches, renderRecordings, renderRoles } from "../render/swarm.js";
import { orStandardInput } from "../text-input.js";

const HARNESS = ["--harness <engine>", ENGINES.join(", ")] as const;

function launching(command: Command): Command {
  return command
    .option(...HARNESS)
    .option("--cwd <folder>", "where it works (default: here)")
    .option("--skip-permissions", "switch the harness's permission prompts off, for this launch and its workers");
}

export function addSwarmCommands(program: Command): void {
  launching(
    subcommand(
      program,
      "launch <name> [command...]",
      "Run a coding agent, or any command, in a terminal of the server's",
      "postbook launch api --harness codex --cwd ~/api",
      "postbook launch tests -- npm run watch",
    ),
  )
    .option("--task <text>", "what it is to do first")
    .action((name, words, { harness, skipPermissions, ...rest }, command) =>
      launchWith(
        OPERATIONS.launch,
        { ...rest, name, engine: harness, command: words, skip_permissions: skipPermissions },
        command,
      ),
    );
  subcommand(
    program,
    "attach <name>",
    "Watch and type in a launched agent's terminal; Ctrl-] detaches",
    "postbook attach api",
  ).action(attach);
  subcommand(program, "stop <name>", "Stop a launched agent and its workers", "postbook stop api").action(stop);

  const swarm = subcommand(
    program,
    "swarm",
    "Have an orchestrator split a task among workers",
    'postbook swarm start "Add saved cards" --direction cards',
    "postbook swarm list",
  );
  launching(
    subcommand(
      swarm,
      "start <task> [command...]",
      "Launch an orchestrator; - takes the task from standard input",
      'postbook swarm start "Add saved cards"',
    ),
  )
    .option("--direction <name>", "in this direction, which is made if it is new")
    .action(async (task, words, { harness, skipPermissions, ...rest }, command) =>
      launchWith(
        OPERATIONS.startSwarm,
        {
          ...rest,
          task: await orStandardInput(task),
          engine: harness,
          command: words,
          skip_permissions: skipPermissions,
        },
        command,
      ),
    );
  subcommand(swarm, "list", "Show what is launched", "postbook swarm list --all")
    .option("--all", "also what has exited")
    .action((options, command) => perform(command, OPERATIONS.listLaunches, options, renderLaunches));
  subcommand(
    swarm,
    "dispatch <role> <task>",
    "As a launched agent, start a worker",
    'postbook swarm dispatch reviewer "Review the API" --depends-on backend',
  )
    .option(...HARNESS)
    .option("--name <name>", "the worker's")
    .option("--depends-on <worker|key>", "start once this result or key exists (repeatable)", repeated)
    .action((role, task, { harness, dependsOn, name }, command) =>
      perform(
        command,
        OPERATIONS.dispatch,
        { role, task, name, engine: harness, depends_on: dependsOn },
        ({ worker }) => `${worker.agent} will write ${worker.result_key}.`,
      ),
    );

  subcommand(program, "roles", "List the roles that an orchestrator can dispatch", "postbook roles").action(
    (_options, command) => perform(command, OPERATIONS.listRoles, {}, renderRoles),
  );
  subcommand(
    program,
    "recordings",
    "List the terminals' recordings, which are asciicast files",
    "postbook recordings",
  ).action((_options, command) =>
    asDirector(command, async (_call, door) => {
      show(command, { recordings: listRecordings(door.home.path) }, renderRecordings);
    }),
  );
}

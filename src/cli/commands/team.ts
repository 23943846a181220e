import { dirname, resolve } from "node:path";
import type { Command } from "commander";
import { parseJsonc } from "../../jsonc.js";
import * as OPERATIONS from "../../operations/catalog.js";
import { subcommand } from "../help.js";
import { launchTeam } from "../launching.js";
import { perform } from "../perform.js";
import { renderBound, renderTeam, renderTeams } from "../render/teams.js";
import { orStandardInput, readText } from "../text-input.js";

export function addTeamCommands(program: Command): void {
  const team = subcommand(
    program,
    "team",
    "Define teams of slots, and bind sessions to them",
    "postbook team create checkout --work-item acme/shop#7",
    'postbook team add checkout planner --repo . --charter "Plan; write no code."',
    "postbook team bind planner shop",
  );

  subcommand(team, "list [team]", "Show teams and their slots", "postbook team list").action(
    (name, _options, command) => perform(command, OPERATIONS.listTeams, { team: name }, renderTeams),
  );

  subcommand(
    team,
    "create [name]",
    "Make a team, or bring it in line with a file",
    "postbook team create --file team.json",
  )
    .option("--work-item <item>", "the issue that it works on; empty clears it")
    .option(
      "--file <path>",
      'JSON like {"name", "work_item", "slots": [{"name", "repo", "role", "charter", "harness"}]}',
    )
    .action(async (name, { workItem, file }, command) => {
      if (!name && !file) command.error("Give the team's name, or --file.");
      const input = {
        ...(file && (await readTeamFile(file))),
        ...(name && { name }),
        ...(workItem !== undefined && { work_item: workItem }),
      };
      await perform(command, OPERATIONS.defineTeam, input, renderTeam);
    });

  subcommand(
    team,
    "add <team> <slot>",
    "Add a slot or change it",
    "postbook team add checkout tester --repo ../shop --harness codex",
  )
    .option("--repo <repo>", "a repository's name, or a folder")
    .option("--role <role>", "a short label")
    .option("--charter <text>", "standing instructions; - for standard input")
    .option("--harness <harness>", "the coding agent that is to fill it")
    .action(async (name, slot, { charter, ...rest }, command) => {
      const slots = [{ ...rest, name: slot, charter: await orStandardInput(charter) }];
      await perform(command, OPERATIONS.defineTeam, { name, slots }, renderTeam);
    });

  subcommand(
    team,
    "bind <slot> <session>",
    "Make a running session, given by its agent's name, act as a slot",
    "postbook team bind planner shop-2",
  )
    .option("--force", "also if another session has the slot, or this one runs elsewhere")
    .action((slot, session, options, command) =>
      perform(command, OPERATIONS.bindSlot, { ...options, slot, session }, renderBound),
    );

  subcommand(
    team,
    "remove <team> [slot]",
    "Remove a team or one slot; the agents and their mail stay",
    "postbook team remove checkout tester",
  ).action((name, slot, _options, command) =>
    perform(command, OPERATIONS.removeTeam, { team: name, slot }, ({ removed }) => `Removed ${removed}.`),
  );

  subcommand(team, "launch <team>", "Launch its slots, after showing the plan", "postbook team launch checkout")
    .option("-y, --yes", "do not ask")
    .option("--dry-run", "only show the plan")
    .option("--resume", "bring back each slot's last conversation, where it has one")
    .option("--skip-permissions", "switch the harnesses' permission prompts off")
    .action(launchTeam);

  subcommand(team, "allow <team> <actor>", "Let an external actor launch it", "postbook team allow checkout ci")
    .option("--revoke", "no longer")
    .action((name, actor, { revoke }, command) =>
      perform(command, OPERATIONS.allowLaunch, { team: name, actor, allowed: !revoke }, ({ allowed }) =>
        allowed ? "Allowed." : "No longer allowed.",
      ),
    );
}

/** The file lists the whole team, and its relative folders start from where it lies. */
async function readTeamFile(file: string): Promise<object> {
  const definition = parseJsonc(await readText(file), file);
  for (const slot of Array.isArray(definition.slots) ? definition.slots : []) {
    if (typeof slot?.repo === "string" && slot.repo.startsWith(".")) slot.repo = resolve(dirname(file), slot.repo);
  }
  return { replace: "slots" in definition, ...definition };
}

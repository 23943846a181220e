import type { Command } from "commander";
import * as OPERATIONS from "../../operations/catalog.js";
import { duration } from "../arguments.js";
import { configure } from "../config.js";
import { go } from "../go.js";
import { subcommand } from "../help.js";
import { showOverview } from "../overview.js";
import { perform } from "../perform.js";
import { renderReassigned, renderRetired } from "../render/director.js";
import { joined } from "../render/words.js";
import { resume } from "../resuming.js";

export function addDirectorCommands(program: Command): void {
  subcommand(
    program,
    "overview",
    "Show what needs you and what has happened; the same as plain postbook",
    "postbook overview --watch",
  )
    .option("--watch", "keep it live")
    .option("--since <time>", "summarise from then, such as 2h or 14:02")
    .action(showOverview);

  subcommand(program, "go <agent>", "Go to an agent's terminal, or say where it is", "postbook go api").action(go);

  subcommand(
    program,
    "dismiss <needs...>",
    "Hide needs, by key or by agent, until their cause changes",
    "postbook dismiss 3f9a12c4",
    "postbook dismiss api",
  ).action((needs, _options, command) =>
    perform(command, OPERATIONS.dismiss, { needs }, ({ dismissed }) =>
      dismissed.map(({ agent, text }) => joined(" ", "Dismissed:", agent, `${text}.`)).join("\n"),
    ),
  );

  subcommand(
    program,
    "resume [agents...]",
    "Bring back the conversations that had open work or a slot",
    "postbook resume",
    "postbook resume api --yes",
  )
    .option("-y, --yes", "do not ask")
    .option("--dry-run", "only list them")
    .action(resume);

  subcommand(
    program,
    "reassign <old> <new>",
    "Move unread mail, open work and reservations to another agent",
    "postbook reassign api-2 api",
    "postbook reassign 7K3M9QXA api     # only this piece of work",
  ).action((from, to, _options, command) => perform(command, OPERATIONS.reassign, { from, to }, renderReassigned));

  subcommand(
    program,
    "retire [agents...]",
    "Put agents away; their history stays",
    "postbook retire --offline-for 7d --dry-run",
    "postbook retire --undo api-2",
  )
    .option("--offline-for <duration>", "all that have been offline this long", duration)
    .option("--dry-run", "only show who")
    .option("--undo", "bring these back")
    .action((agents, { offlineFor, dryRun, undo }, command) => {
      if (undo && (dryRun || offlineFor !== undefined)) command.error("--undo takes only names.");
      return undo
        ? perform(command, OPERATIONS.restore, { agents }, ({ restored }) =>
            restored.length > 0 ? `Back: ${restored.join(", ")}.` : "None of them was retired.",
          )
        : perform(command, OPERATIONS.retire, { agents, offline_for_s: offlineFor, dry_run: dryRun }, renderRetired);
    });

  subcommand(
    program,
    "config [name] [value]",
    "Show or change settings",
    "postbook config",
    "postbook config wake.budget 120",
  )
    .option("--unset", "go back to the default")
    .action(configure);
}

import type { Command } from "commander";
import * as OPERATIONS from "../../operations/catalog.js";
import { followLog } from "../follow-log.js";
import { subcommand } from "../help.js";
import { type Call, perform, requirePresent, show, withBus } from "../perform.js";
import { renderEventLine, renderInspection, renderLog } from "../render/log.js";
import { withProgressBar } from "../render/progress.js";
import { count, joined } from "../render/words.js";
import { watch } from "../watching.js";
import { withFilters } from "./log-filters.js";

export function addLogCommands(program: Command): void {
  withFilters(
    subcommand(
      program,
      "log",
      "Show the latest events",
      "postbook log --type message --agent bob --since 2h",
      "postbook log --follow --json",
    ),
  )
    .option("--follow", "keep printing new events; with --json, one on each line")
    .option("--after <position>", "start after this position")
    .option("--limit <n>", "at most this many (default 50)")
    .action(({ follow, ...filter }, command) =>
      follow
        ? printFollowing(command, filter)
        : perform(command, OPERATIONS.log, filter, (page) => renderLog(page, filter.after !== undefined)),
    );

  subcommand(
    program,
    "watch [projection]",
    "Print each change as a JSON line, or run a command for it",
    "postbook watch board",
    "postbook watch --agent bob --type message.sent --cursor ping --exec ./ping.sh",
  )
    .option("--exec <command>", "run this with the change on its input, again until it succeeds")
    .option("--cursor <name>", "go on where the last watch of this name stopped")
    .option("--agent <name>", "only what this agent did or received")
    .option("--type <type>", "only this type of event")
    .action(async (projection = "inbox", options, command) => watch(projection, options, command));

  subcommand(
    program,
    "inspect <id>",
    "Tell the story of a message, thread, agent, reservation or file",
    "postbook inspect 7K3M9QXA",
    "postbook inspect 42",
    "postbook inspect src/auth.ts",
  )
    .option("--thread", "of the whole thread that this message is in")
    .action((id, options, command) => perform(command, OPERATIONS.inspect, { ...options, id }, renderInspection));

  subcommand(
    program,
    "replay [projections...]",
    "Rebuild projections from the log, and mend a damaged file",
    "postbook replay",
    "postbook replay search",
  ).action((projections, _options, command) => replay(command, projections));
}

function replay(command: Command, projections: string[]): Promise<void> {
  const work = async (call: Call): Promise<void> => {
    const replayed = await withProgressBar((onProgress) => call(OPERATIONS.replay, { projections }, { onProgress }));
    show(command, replayed, ({ mended, projections: names, events }) =>
      joined(
        "\n",
        mended && "The file was damaged, and is mended.",
        `Rebuilt ${names.join(", ")} from ${count(events, "event")}.`,
      ),
    );
  };
  // The usual upkeep would stop at the damage that this is to mend.
  return withBus(command, work, { skipsUpkeep: true });
}

function printFollowing(command: Command, filter: object): Promise<void> {
  requirePresent(command);
  return withBus(command, async (call, door) => {
    for await (const event of followLog(call, door, filter)) show(command, event, renderEventLine);
  });
}

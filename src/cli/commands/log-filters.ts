import type { Command } from "commander";

export function withFilters(command: Command): Command {
  return command
    .option("--type <type>", "such as message.sent, just message, or handoff")
    .option("--agent <name>", "only what this agent did or received")
    .option("--repo <name>", "only this repository and its agents")
    .option("--thread <id>", "only this message's thread")
    .option("--since <time>", "a time, or how long ago")
    .option("--until <time>", "a time, or how long ago");
}

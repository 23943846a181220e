import type { Command } from "commander";
import * as OPERATIONS from "../../operations/catalog.js";
import { examples, subcommand } from "../help.js";
import { perform } from "../perform.js";
import { renderLog } from "../render/log.js";
import { renderSessions, renderWaking } from "../render/wake.js";

const REASON = ["--reason <text>", "why, for the log"] as const;

export function addWakeCommands(program: Command): void {
  const wake = subcommand(
    program,
    "wake",
    "See and steer how idle agents are woken",
    "postbook wake",
    "postbook wake now bob",
  );

  wake
    .command("status [agent]", { isDefault: true })
    .description("Show each live session, or an agent's, and how it is woken")
    .addHelpText("after", examples("postbook wake status", "postbook wake bob"))
    .action((agent, _options, command) =>
      perform(command, OPERATIONS.listSessions, { agent }, (listed) => renderSessions(listed, agent)),
    );

  subcommand(
    wake,
    "enable <agent>",
    "Let an agent's current session be woken",
    'postbook wake enable bob --reason "Back from the demo"',
  )
    .option(...REASON)
    .option("--tmux", "by typing into its tmux pane, when it is idle and its input is empty")
    .action((agent, options, command) =>
      perform(command, OPERATIONS.setWaking, { ...options, agent, enabled: true }, renderWaking),
    );

  subcommand(
    wake,
    "disable <agent>",
    "Stop waking an agent's current session",
    'postbook wake disable bob --reason "I am pairing with it"',
  )
    .option(...REASON)
    .action((agent, options, command) =>
      perform(command, OPERATIONS.setWaking, { ...options, agent, enabled: false }, renderWaking),
    );

  subcommand(wake, "now <agent>", "Wake an agent, whatever its mail or budget", "postbook wake now bob").action(
    (agent, _options, command) =>
      perform(
        command,
        OPERATIONS.wakeNow,
        { agent },
        ({ session }) => `${session.agent} is woken as soon as it is idle.`,
      ),
  );

  subcommand(wake, "pause", "Hold back every wake; none is dropped", "postbook wake pause").action(
    (_options, command) =>
      perform(
        command,
        OPERATIONS.pauseWaking,
        { paused: true },
        () => "Waking is paused until `postbook wake resume`.",
      ),
  );
  subcommand(wake, "resume", "Let wakes go on", "postbook wake resume").action((_options, command) =>
    perform(command, OPERATIONS.pauseWaking, { paused: false }, () => "Waking goes on."),
  );

  subcommand(wake, "log [agent]", "Show attempts, refusals and changes", "postbook wake log bob")
    .option("--limit <n>", "at most this many (default 50)")
    .action((agent, options, command) =>
      perform(command, OPERATIONS.log, { ...options, agent, type: "wake" }, (page) => renderLog(page, false)),
    );
}

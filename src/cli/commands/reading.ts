import type { Command } from "commander";
import * as OPERATIONS from "../../operations/catalog.js";
import { duration, repeated } from "../arguments.js";
import { subcommand } from "../help.js";
import { EXIT } from "../output.js";
import { perform, show, withBus } from "../perform.js";
import { renderAcknowledgement, renderFound, renderInbox, renderReading, renderWaited } from "../render/reading.js";

const DEFAULT_WAIT_SECONDS = 600;

export function addReadingCommands(program: Command): void {
  subcommand(
    program,
    "inbox",
    "Show unread mail and open work",
    "postbook inbox",
    "postbook inbox --of bob     # as the director",
  )
    .option("--all", "old mail too, newest first")
    .option("--unacked", "everything that you have not acknowledged")
    .option("--peek", "mark nothing as read")
    .option("--limit <n>", "messages on a page (default 20)")
    .option("--cursor <cursor>", "continue from the page before")
    .option("--of <agent>", "as the director, look into an agent's inbox")
    .action((options, command) => perform(command, OPERATIONS.inbox, options, (inbox) => renderInbox(inbox, options)));

  subcommand(program, "read <id>", "Show a message, and who has read and acknowledged it", "postbook read 7K3M9QXA")
    .option("--peek", "mark nothing as read")
    .option("--offset <n>", "start at this character")
    .action((id, options, command) => perform(command, OPERATIONS.read, { ...options, id }, renderReading));

  subcommand(program, "thread <id>", "Show the whole thread that a message is in", "postbook thread 7K3M9QXA")
    .option("--peek", "mark nothing as read")
    .action((id, options, command) =>
      perform(command, OPERATIONS.read, { ...options, id, thread: true }, renderReading),
    );

  subcommand(
    program,
    "ack [ids...]",
    "Acknowledge mail after acting on it, or accept a handoff",
    "postbook ack 7K3M9QXA",
    "postbook ack --all",
  )
    .option("--all", "everything but open requests and handoffs")
    .action((ids, { all }, command) => {
      if (ids.length > 0 === Boolean(all)) command.error("Give either message ids or --all.");
      return perform(command, OPERATIONS.ack, { ids, all }, renderAcknowledgement);
    });

  subcommand(
    program,
    "wait",
    "Wait for mail, an outcome or board keys; exit 3 if none comes",
    "postbook wait --timeout 30m && postbook inbox",
    "postbook wait --request 7K3M9QXA",
  )
    .option("--timeout <duration>", "such as 90s, 30m or 2h (default 10m)", duration)
    .option("--request <id>", "wait until this request or handoff is closed")
    .option("--keys <key>", "wait until this board key, or KEY.error, exists (repeatable)", repeated)
    .option("--scope <scope>", "the scope of those keys")
    .action(({ timeout = DEFAULT_WAIT_SECONDS, ...rest }, command) =>
      withBus(command, async (call) => {
        const waited = await call(OPERATIONS.wait, { ...rest, timeout_s: timeout });
        show(command, waited, renderWaited);
        if (waited.timed_out) process.exitCode = EXIT.timedOut;
      }),
    );

  subcommand(
    program,
    "search <words...>",
    "Search your threads and the board, newest first",
    "postbook search auth.ts:42",
    "postbook search '\"rate limit\"' --from bob --since 2d",
  )
    .option("--from <agent>", "only from this sender")
    .option("--type <type>", "only this type of message")
    .option("--work-item <item>", "only about this work item")
    .option("--since <time>", "a time, or how long ago")
    .option("--limit <n>", "at most this many (default 20)")
    .option("--cursor <cursor>", "continue from the page before")
    .action((words, { workItem, ...rest }, command) =>
      perform(command, OPERATIONS.search, { ...rest, query: words.join(" "), work_item: workItem }, renderFound),
    );

  subcommand(program, "unread", "Print the number of unread messages", "postbook unread").action((_options, command) =>
    perform(command, OPERATIONS.unread, {}, ({ unread }) => String(unread)),
  );
}

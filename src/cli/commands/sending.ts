import type { Command } from "commander";
import * as OPERATIONS from "../../operations/catalog.js";
import { commaSeparated, repeated } from "../arguments.js";
import { subcommand } from "../help.js";
import { perform } from "../perform.js";
import { renderSent } from "../render/sent.js";
import { orStandardInput, textOf } from "../text-input.js";

const PRIORITY = ["--priority <n>", "above 0 is urgent and comes first (default 0)"] as const;
const QUIET = ["--quiet", "mere news: mention it at the next hook, and wake nobody"] as const;
const AFTER = ["--after <id>", "hold it until this request or handoff is done (repeatable)", repeated] as const;
const ANY = ["--any", "offer it to the recipients; the one who takes it does it"] as const;
const FILE = ["--file <path>", "take the text from a file"] as const;

export function addSendingCommands(program: Command): void {
  subcommand(
    program,
    "send <to> [body]",
    "Send mail to agents, an audience or the director",
    'postbook send bob,carol "main is green again"',
    "postbook send repo:. --file notes.md --subject Plan",
    'postbook send bob "No longer needed" --type cancel --re 7K3M9QXA',
    "postbook send bob - <<'END'     # the shell leaves this text alone",
    "Run `git rebase` on $BRANCH.",
    "END",
  )
    .option("--subject <text>", "one line about it")
    .option("--type <type>", "note (default), request, result, handoff or cancel")
    .option(...PRIORITY)
    .option(...QUIET)
    .option("--re <id>", "put it in that message's thread")
    .option(...FILE)
    .option("--global", "as the director, confirm a message to all")
    .action(async (to, text, { file, re, ...rest }, command) => {
      const input = { ...rest, to: commaSeparated(to), body: await textOf(text, file, command), reply_to: re };
      await perform(command, OPERATIONS.send, input, renderSent);
    });

  subcommand(
    program,
    "reply <id> [body]",
    "Answer a message in its thread",
    'postbook reply 7K3M9QXA "Port 8080."',
    'postbook reply 7K3M9QXA "Merged." --outcome done',
  )
    .option("--outcome <outcome>", "done, progress or decline (default: done for a request, progress for a handoff)")
    .option("--all", "to its other recipients too")
    .option(...PRIORITY)
    .option(...QUIET)
    .option(...FILE)
    .action(async (id, text, { file, ...rest }, command) => {
      await perform(command, OPERATIONS.reply, { ...rest, id, body: await textOf(text, file, command) }, renderSent);
    });

  subcommand(
    program,
    "request <to> [topic]",
    "Ask for an answer; it stays pending until one comes",
    'postbook request bob "Which port is the API on?" --why "Writing the client"',
    "postbook wait --request 7K3M9QXA",
  )
    .option("--why <text>", "what you need it for")
    .option("--files <path>", "a file that it is about (repeatable)", repeated)
    .option(...AFTER)
    .option(...ANY)
    .option(...PRIORITY)
    .option(...FILE)
    .action(async (to, text, { file, ...rest }, command) => {
      const input = { ...rest, to: commaSeparated(to), topic: await textOf(text, file, command) };
      await perform(command, OPERATIONS.request, input, renderSent);
    });

  subcommand(
    program,
    "handoff <to>",
    "Assign new work, or pass yours on with its state",
    'postbook handoff team:builders --any --objective "Add the tests" --after 7K3M9QXA',
    'postbook handoff bob --objective "Refresh tokens" --state "Endpoint done" \\',
    '  --files "src/auth.ts: new /refresh route" --verification "npm test: 41 pass" \\',
    '  --next-action "Call it from the web client"',
  )
    .requiredOption("--objective <text>", "what the work is for")
    .option("--completed <text>", "something that is done (repeatable)", repeated)
    .option("--state <text>", "where things stand; - for standard input")
    .option("--files <path: why>", "a changed file, and why (repeatable)", repeated)
    .option("--verification <text>", "what was run, with results")
    .option("--blockers <text>", "something in the way (repeatable)", repeated)
    .option("--next-action <text>", "the first thing to do")
    .option("--reservations <path>", "a reservation that moves on acceptance (repeatable)", repeated)
    .option(...AFTER)
    .option(...ANY)
    .option(...PRIORITY)
    .action(async (to, { nextAction, state, ...rest }, command) => {
      const input = {
        ...rest,
        to: commaSeparated(to),
        state: state && (await orStandardInput(state)),
        next_action: nextAction,
      };
      await perform(command, OPERATIONS.handoff, input, renderSent);
    });
}

import { spawn } from "node:child_process";
import { PostbookError } from "../errors.js";
import { DIRECTOR } from "../events/catalog.js";
import { type LoggedEvent, ofType } from "../events/event.js";
import { type MessageHeader, summaryOf } from "../operations/mail/message-view.js";
import { loadSettings } from "../settings.js";
import { DIRECTOR_ACTOR } from "./actors.js";
import { recordFault } from "./faults.js";
import type { Runtime } from "./runtime.js";

/** A machine that catches up on a shared log does not announce its history. */
const STILL_NEWS_MILLISECONDS = 5 * 60 * 1000;

/** The texts are arguments, and never part of a script. Notification daemons on Linux read markup. */
function desktopCommand(title: string, text: string): [string, ...string[]] {
  if (process.platform !== "darwin") {
    return [
      "notify-send",
      "--app-name=Postbook",
      "--",
      title,
      text.replace(/[&<>\\]/g, (character) => `&#${character.charCodeAt(0)};`),
    ];
  }
  const script = ["on run texts", "display notification (item 2 of texts) with title (item 1 of texts)", "end run"];
  return ["osascript", ...script.flatMap((line) => ["-e", line]), title, text];
}

/** Tells the human about new mail for them. With no daemon, whoever stores it on this machine does so. It never fails. */
export async function alertDirector(events: LoggedEvent[], runtime: Runtime): Promise<void> {
  const asking = ofType(events, "message.sent").filter(
    ({ actor, time, data }) =>
      actor !== DIRECTOR &&
      data.recipients.includes(DIRECTOR) &&
      runtime.store.now() - Date.parse(time) < STILL_NEWS_MILLISECONDS,
  );
  const { path } = runtime.home;
  for (const message of asking) {
    await runtime
      .query({ actor: DIRECTOR_ACTOR }, (context) => summaryOf(message, context))
      .then((header) => notify(header, path))
      .catch((error) => recordFault("notification", error, path));
  }
}

function notify(header: MessageHeader, home: string): void {
  const { "notify.command": own, "notify.desktop": isWanted } = loadSettings(home).settings;
  if (!own && !isWanted) return;
  const title = `Postbook: ${header.type} from ${header.from}`;
  const [command, ...args] = own
    ? ["/bin/sh", "-c", own]
    : desktopCommand(title, (header.subject ?? "").replace(/\p{Cc}/gu, " "));
  const child = spawn(command as string, args, { detached: true, stdio: ["pipe", "ignore", "ignore"] });
  // Many machines have no desktop, so only the user's own command can be at fault.
  child
    .on("error", () => {})
    .on("exit", (status) => {
      const hint = "Try the command by hand; `postbook config notify.command` shows it.";
      if (own && status)
        recordFault("notify.command", new PostbookError("invalid_input", `It ended with ${status}.`, hint), home);
    });
  child.stdin.on("error", () => {}).end(`${JSON.stringify(header)}\n`);
  child.unref();
}

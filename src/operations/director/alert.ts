import { spawn } from "node:child_process";
import { PostbookError } from "../../errors.js";
import { DIRECTOR } from "../../events/catalog.js";
import { type LoggedEvent, ofType } from "../../events/event.js";
import { recordFault } from "../../machine/faults.js";
import { desktopCommand } from "../../machine/notification.js";
import { isWork } from "../../projections/threads.js";
import { loadSettings } from "../../settings.js";
import { messageAt } from "../mail/message.js";
import { type MessageHeader, summaryOf } from "../mail/message-view.js";
import type { TaskContext } from "../operation.js";
import type { Need } from "./need.js";

/** What `notify.command` gets. A need that is about no message has no id, position or thread. */
export type Alert = Omit<MessageHeader, "id" | "seq" | "thread"> & {
  id: string | null;
  seq: number | null;
  thread: string | null;
  need: Need["kind"];
};

/** A machine that catches up on a shared log does not announce its history. */
const STILL_NEWS_MILLISECONDS = 5 * 60 * 1000;

/** Tells the human about new mail for them. With no daemon, whoever stores it on this machine does so. It never fails. */
export async function alertDirector(
  events: LoggedEvent[],
  { store, home, query }: Pick<TaskContext, "store" | "home" | "query">,
): Promise<void> {
  const asking = [...ofType(events, "message.sent"), ...ofType(events, "work.released")].filter(
    ({ actor, time, data }) =>
      actor !== DIRECTOR &&
      data.recipients.includes(DIRECTOR) &&
      store.now() - Date.parse(time) < STILL_NEWS_MILLISECONDS,
  );
  for (const event of asking) {
    await query((context): Alert => {
      const message = event.type === "message.sent" ? event : messageAt(event.data.message_seq, context);
      return {
        ...summaryOf(message, context),
        need: message.data.need?.kind ?? (isWork(message.data) ? "question" : "mail"),
      };
    })
      .then((alert) => notify(alert, home))
      .catch((error) => recordFault("notification", error, home));
  }
}

export function notify(header: Alert, home: string): void {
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

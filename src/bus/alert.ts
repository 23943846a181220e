import { spawn } from "node:child_process";
import { PostbookError } from "../errors.js";
import type { MessageHeader } from "../operations/mail/message-view.js";
import { loadSettings } from "../settings.js";
import { recordFault } from "./faults.js";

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

/** Tells the human about mail for them. With no daemon, whoever stored it does this, and does not wait for it. */
export function alertDirector(header: MessageHeader, home: string): void {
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

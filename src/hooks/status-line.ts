import { spawnSync } from "node:child_process";
import { writeSync } from "node:fs";
import { Dispatcher } from "../bus/dispatcher.js";
import { homePath } from "../bus/home-path.js";
import { cliCaller } from "../harnesses/callers.js";
import { keptStatusLine } from "../harnesses/claude-code/status-line.js";
import { isSwitchedOff } from "../harnesses/opt-out.js";
import { unread } from "../operations/mail/unread.js";
import { ownSession } from "../operations/wake/own-session.js";

/** Prints the user's own status line first, so that it shows whatever becomes of Postbook's part. */
export async function printStatusLine(): Promise<void> {
  const theirs = process.argv.includes("--after-own") && keptStatusLine(homePath())?.command;
  const before = theirs
    ? spawnSync(theirs, { shell: true, stdio: ["inherit", "pipe", "ignore"], encoding: "utf8" }).stdout.trimEnd()
    : "";
  if (before) writeSync(1, before);
  const ours = isSwitchedOff(process.cwd()) ? "" : await statusLine();
  if (before || ours) writeSync(1, `${before && ours ? "  " : ""}${ours}\n`);
}

async function statusLine(): Promise<string> {
  const caller = cliCaller();
  const dispatcher = await Dispatcher.open({ isHurried: true });
  try {
    const { session } = await dispatcher.call(ownSession, {}, caller);
    const name = session?.agent ?? caller.fixedName;
    const waiting = session ?? (name ? await dispatcher.call(unread, {}, caller) : undefined);
    const parts = [name, waiting?.unread && `${waiting.unread} unread`].filter(Boolean);
    return parts.length > 0 ? `✉ ${parts.join(" · ")}` : "";
  } finally {
    await dispatcher.close();
  }
}

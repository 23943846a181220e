import { spawnSync } from "node:child_process";
import { writeSync } from "node:fs";
import { openDoor } from "../src/bus/open-door.js";
import { cliCaller } from "../src/harnesses/callers.js";
import { keptStatusLine } from "../src/harnesses/claude-code/status-line.js";
import { readManifest } from "../src/harnesses/setup/manifest.js";
import { isSwitchedOff } from "../src/machine/opt-out.js";
import { homePath } from "../src/machine/paths.js";
import { runningServer } from "../src/machine/server-note.js";
import { glance } from "../src/operations/director/glance.js";
import { someOf } from "../src/phrases.js";
import { VERSION } from "../src/version.js";
import { runBriefly } from "./quietly.js";

const NAMED_SESSIONS = 5;

/** Prints the user's own status line first, so that it shows whatever becomes of Postbook's part. */
async function printStatusLine(): Promise<void> {
  const theirs = process.argv.includes("--after-own") && keptStatusLine(homePath())?.command;
  const before = theirs
    ? spawnSync(theirs, { shell: true, stdio: ["inherit", "pipe", "ignore"], encoding: "utf8" }).stdout.trimEnd()
    : "";
  if (before) writeSync(1, before);
  const ours = isSwitchedOff(process.cwd()) ? "" : await statusLine();
  if (before || ours) writeSync(1, `${before && ours ? "  " : ""}${ours}\n`);
}

/** The process exits as soon as this is printed, so the store is not closed. */
async function statusLine(): Promise<string> {
  const door = await openDoor({ skipsUpkeep: true });
  const { agent, unread, for_director, to_restart } = await door.call(glance, {}, cliCaller());
  const toRefresh = readManifest(homePath()).targets.filter(({ plugin }) => plugin !== undefined && plugin !== VERSION);
  const isServerOld = (runningServer(homePath())?.version ?? VERSION) !== VERSION;
  const parts = [
    agent,
    unread > 0 && `${unread} unread`,
    for_director > 0 && `${for_director} for the director`,
    to_restart.length > 0 && `restart ${someOf(to_restart, NAMED_SESSIONS)} to upgrade`,
    isServerOld && "restart postbook serve",
    toRefresh.length > 0 &&
      `postbook install refreshes ${[...new Set(toRefresh.map(({ harness }) => harness))].join(", ")}`,
  ].filter(Boolean);
  return parts.length > 0 ? `✉ ${parts.join(" · ")}` : "";
}

runBriefly(printStatusLine);

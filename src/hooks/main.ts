import { readFileSync } from "node:fs";
import { PostbookError } from "../errors.js";
import { recordFault } from "../harnesses/faults.js";
import { LIMITS } from "../limits.js";
import { runHook } from "./hook.js";
import { printStatusLine } from "./status-line.js";
import { runRewake, runWaker } from "./waker-process.js";

/** What harnesses run all the time. It has no commander, and no fault of Postbook's reaches its caller. */
async function main(): Promise<void> {
  const [command, first = "", second] = process.argv.slice(2);
  const source = `${command} ${first}`.trim();
  const giveUp = (error: unknown): never => {
    recordFault(source, error);
    // Only a waker's failure shows, so that whoever started it starts it again.
    process.exit(command === "waker" ? 1 : 0);
  };
  process.on("uncaughtException", giveUp);
  if (command === "waker") return runWaker(first, second).catch(giveUp);
  if (second === "rewake") return runRewake(JSON.parse(readFileSync(0, "utf8"))).catch(giveUp);

  const hint = "Look for a stopped process or an open sqlite3 shell that holds the store.";
  const late = (): never =>
    giveUp(new PostbookError("store_unavailable", `It took over ${LIMITS.hookSeconds} s.`, hint));
  const work = command === "hook" ? runHook(first, second, readFileSync(0, "utf8")) : printStatusLine();
  setTimeout(late, LIMITS.hookSeconds * 1000).unref();
  await work.catch(giveUp);
}

void main();

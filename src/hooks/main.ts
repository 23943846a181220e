import { readFileSync } from "node:fs";
import { PostbookError } from "../errors.js";
import { LIMITS } from "../limits.js";
import { runHook } from "./hook.js";
import { runQuietly } from "./quietly.js";
import { printStatusLine } from "./status-line.js";

// What harnesses run all the time. It has no commander, and no fault of Postbook's reaches its caller.
runQuietly(0, () => {
  const [command, harness = "", event] = process.argv.slice(2);
  const work = command === "hook" ? runHook(harness, event, readFileSync(0, "utf8")) : printStatusLine();
  const hint = "Look for a stopped process or an open sqlite3 shell that holds the store.";
  const late = new Promise<never>((_resolve, reject) => {
    setTimeout(
      () => reject(new PostbookError("store_unavailable", `It took over ${LIMITS.hookSeconds} s.`, hint)),
      LIMITS.hookSeconds * 1000,
    );
  });
  return Promise.race([work, late]);
});

import { readFileSync } from "node:fs";
import { runHook } from "./hook.js";
import { runBriefly } from "./quietly.js";

// What harnesses run all the time. It has no commander, and no fault of Postbook's reaches its caller.
const [harness = "", event] = process.argv.slice(3);
runBriefly(() => runHook(harness, event, readFileSync(0, "utf8")));

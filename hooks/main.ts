import { runHook } from "./hook.js";
import { runBriefly } from "./quietly.js";

/** What came on standard input. `bin.ts` has read it, to choose the cache. */
declare const HOOK_INPUT: string;

// What harnesses run all the time. It has no commander, and no fault of Postbook's reaches its caller.
const [harness = "", event] = process.argv.slice(3);
runBriefly(() => runHook(harness, event, HOOK_INPUT));

// No regular expression may backtrack for longer than its input is long. One that did has frozen a whole server.
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, extname, join } from "node:path";
import { patternsIn } from "./patterns/find.mjs";
import { faultOf } from "./patterns/judge.mjs";

const { version } = createRequire(import.meta.url)("recheck/package.json");
/** Judging takes seconds, so the patterns that have passed are remembered. */
const PASSED = `node_modules/.cache/postbook/linear-patterns-${version}.json`;
const passed = new Set(existsSync(PASSED) ? JSON.parse(readFileSync(PASSED, "utf8")) : []);

const files = ["src", "hooks"]
  .flatMap((root) => readdirSync(root, { recursive: true }).map((name) => join(root, name)))
  .filter((file) => /(?<!\.d)\.tsx?$/.test(file));

const faults = [];
for (const file of files) {
  for (const found of patternsIn(readFileSync(file, "utf8"), extname(file).slice(1))) {
    const written = `/${found.pattern}/${found.flags}`;
    const fault = passed.has(written) ? undefined : await faultOf(found);
    if (fault) faults.push(`${file}: ${written} ${fault}. Anchor it, or let no two of its parts match the same text.`);
    else passed.add(written);
  }
}
mkdirSync(dirname(PASSED), { recursive: true });
writeFileSync(PASSED, JSON.stringify([...passed]));

console.log(faults.join("\n") || "No regular expression backtracks.");
process.exitCode = faults.length > 0 ? 1 : 0;

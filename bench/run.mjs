// Prints each figure beside its baseline from the same run. `npm run bench -- send` runs one part.
import { cpus } from "node:os";
import { createScratch } from "../scripts/scratch.mjs";
import { cleanUp } from "./measure.mjs";

const PARTS = [
  "send",
  "mcp",
  "first-calls",
  "brief",
  "writers",
  "reserve",
  "take",
  "worst-input",
  "start-up",
  "changes",
  "size",
  "scale",
  "past",
  "worst-history",
  "backends",
  "server",
  "terminals",
  "waking",
  "replay",
  "log",
];

const chosen = process.argv.length > 2 ? process.argv.slice(2) : PARTS;
if (!chosen.every((part) => PARTS.includes(part))) {
  console.error(`The parts are: ${PARTS.join(", ")}.`);
  process.exit(2);
}

// Inherited variables may belong to a live agent.
const scratch = createScratch();
for (const name of Object.keys(process.env))
  if (name !== "TMPDIR" && name !== "POSTBOOK_TEST_HARNESSES") delete process.env[name];
Object.assign(process.env, scratch.env);

const milliseconds = (time) => (time < 1000 ? `${time.toPrecision(3)} ms` : `${(time / 1000).toFixed(1)} s`);

const verdict = (figure, target, unit) =>
  target === undefined ? "" : `${target.toLocaleString("en")}${unit}${figure <= target ? "" : ", missed"}`;
const row = (...cells) => console.log(`| ${cells.join(" | ")} |`);

function report(work, time, baselineName, baseline, target, format = milliseconds) {
  const ratio = time / baseline;
  row(work, format(time), `${baselineName}, ${format(baseline)}`, `${ratio.toFixed(2)}x`, verdict(ratio, target, "x"));
}

report.limit = (work, figure, limit, unit = "") => {
  const suffix = unit && ` ${unit}`;
  const rounded = figure >= 100 ? Math.round(figure).toLocaleString("en") : Number(figure.toPrecision(3));
  row(work, rounded + suffix, "", "", verdict(figure, limit, suffix));
};

console.log(`Node ${process.versions.node}, ${cpus().length} cores of ${cpus()[0].model}\n`);
console.log("| Work | Figure | Baseline | Ratio | Target |\n|---|---|---|---|---|");
try {
  for (const part of chosen) await (await import(`./${part}.mjs`)).run(report).finally(cleanUp);
} finally {
  scratch.remove();
}

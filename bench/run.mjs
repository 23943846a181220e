// Prints each figure beside its baseline from the same run. `npm run bench -- send` runs one part.
import { cpus } from "node:os";
import { createScratch } from "../scripts/scratch.mjs";
import { cleanUp } from "./measure.mjs";

const PARTS = ["send", "reserve", "start-up", "scale", "server", "terminals", "log"];

const chosen = process.argv.length > 2 ? process.argv.slice(2) : PARTS;
if (!chosen.every((part) => PARTS.includes(part))) {
  console.error(`The parts are: ${PARTS.join(", ")}.`);
  process.exit(2);
}

// Inherited variables may belong to a live agent.
const scratch = createScratch();
for (const name of Object.keys(process.env)) if (name !== "TMPDIR") delete process.env[name];
Object.assign(process.env, scratch.env);

const milliseconds = (time) => (time < 1000 ? `${time.toPrecision(3)} ms` : `${(time / 1000).toFixed(1)} s`);

function report(work, time, baselineName, baseline, target) {
  const ratio = time / baseline;
  const verdict = `${target}x${ratio <= target ? "" : ", missed"}`;
  console.log(
    `| ${work} | ${milliseconds(time)} | ${baselineName}, ${milliseconds(baseline)} | ${ratio.toFixed(2)}x | ${verdict} |`,
  );
}

report.limit = (work, figure, limit, unit) =>
  console.log(
    `| ${work} | ${Number(figure.toPrecision(3))} ${unit} | | | ${limit} ${unit}${figure <= limit ? "" : ", missed"} |`,
  );

console.log(`Node ${process.versions.node}, ${cpus().length} cores of ${cpus()[0].model}\n`);
console.log("| Work | Median | Baseline | Ratio | Target |\n|---|---|---|---|---|");
try {
  for (const part of chosen) await (await import(`./${part}.mjs`)).run(report).finally(cleanUp);
} finally {
  scratch.remove();
}

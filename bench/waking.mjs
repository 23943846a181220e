import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { OUTSIDE } from "../scripts/outside-programs.mjs";

/** The real harnesses run in the tests' rig, so the measuring is done under their runner. */
export async function run(report) {
  const figures = join(process.env.HOME, "waking.jsonl");
  const env = { ...process.env, POSTBOOK_TEST_HARNESSES: OUTSIDE, POSTBOOK_TEST_FIGURES: figures };
  const vitest = ["node_modules/vitest/vitest.mjs", "run", "--config", "bench/waking/vitest.config.mjs"];
  execFileSync(process.execPath, vitest, { env, stdio: ["ignore", 2, 2] });
  for (const line of readFileSync(figures, "utf8").trim().split("\n")) {
    const { path, woken, typed, hasTarget } = JSON.parse(line);
    const work = `A wake of ${path} (${Math.round(woken)} ms), less a typed prompt (${Math.round(typed)} ms)`;
    report.limit(work, woken - typed, hasTarget ? 1000 : undefined, "ms");
  }
}

import { spawnSync } from "node:child_process";
import { describe } from "vitest";

/** A suite that needs an outside program. Without it, it is skipped by name; in CI it fails. */
export function describeWith(program, probe, title, suite, options = {}) {
  const [command, ...args] = probe;
  const isPresent = spawnSync(command, args, { stdio: "ignore" }).status === 0;
  if (isPresent) return describe(title, options, suite);
  if (process.env.CI) throw new Error(`"${title}" needs ${program}, and CI must not skip it.`);
  console.warn(`Skipped "${title}": it needs ${program}.`);
  return describe.skip(title, suite);
}

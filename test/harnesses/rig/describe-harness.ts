import { join } from "node:path";
import { HARNESS_BIN } from "../../../scripts/install-harnesses.mjs";
import { describeWith } from "../../support/needs.js";
import { HARNESS } from "./harnesses.js";
import { ISOLATED } from "./namespace.js";

const PROBE = 'tmux -V && nsenter --version && for program; do test -x "$program" || exit 1; done';

/** A suite that runs one real harness, or several. */
export function describeHarness(nameOrNames, title, suite) {
  const names = [nameOrNames].flat();
  const programs = names.map((name) => join(HARNESS_BIN, HARNESS[name].command));
  const needs = `${names.join(", ")} (node scripts/install-harnesses.mjs), tmux and network namespaces`;
  // On a busy machine, a harness's terminal now and then drops a key. The report names each test that was retried.
  const options = { retry: process.env.CI ? 1 : 0 };
  return describeWith(needs, [...ISOLATED, "sh", "-c", PROBE, "sh", ...programs], title, suite, options);
}

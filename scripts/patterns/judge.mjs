import { check } from "recheck";

/** Where the analyser cannot prove anything it tries inputs, so it gets a seed, and time enough for a busy machine. */
const OPTIONS = { randomSeed: 1, timeout: 60_000 };

/** Why a regular expression may take more than linear time. Undefined if it does not. */
export async function faultOf({ pattern, flags }) {
  const { status, complexity, attack, error } = await check(pattern, flags, OPTIONS);
  if (status === "safe") return undefined;
  return status === "vulnerable"
    ? `takes ${complexity.summary} time on ${attack.pattern}`
    : `cannot be judged (${error.kind})`;
}

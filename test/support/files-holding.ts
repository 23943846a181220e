import { spawnSync } from "node:child_process";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";

/** The files of a home that hold this text. */
export function filesHolding({ home }, text) {
  const files = readdirSync(home, { recursive: true }).filter(
    (name) => !name.startsWith("cache") && statSync(join(home, name)).isFile(),
  );
  // Reading the store from this process would drop its locks.
  return files.filter((name) => spawnSync("grep", ["-qaF", text, join(home, name)]).status === 0);
}

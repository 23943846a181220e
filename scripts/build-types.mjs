import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, rmSync } from "node:fs";

const tsc = (args, output) =>
  execFileSync("node_modules/.bin/tsc", args, { encoding: "utf8", stdio: ["ignore", output, "inherit"] });

/** The compiler declares every source. Some of those name packages that a user lacks, and the exports reach none. */
export function buildTypes() {
  tsc(["-p", "tsconfig.types.json"], "inherit");
  const entries = Object.values(JSON.parse(readFileSync("package.json", "utf8")).exports).map(({ types }) => types);
  const reached = tsc(["--ignoreConfig", "--listFilesOnly", ...entries], "pipe");
  for (const name of readdirSync("dist/types", { recursive: true })) {
    const file = `dist/types/${name}`;
    if (name.endsWith(".d.ts") && !reached.includes(file)) rmSync(file);
  }
}

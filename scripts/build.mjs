// Bundles each entry on its own, since start-up time is mostly the code that Node has to read.
import { execFileSync } from "node:child_process";
import { chmodSync, rmSync } from "node:fs";
import { build } from "esbuild";
import { precompiledValidators } from "./precompile-validators.mjs";

const shared = {
  bundle: true,
  platform: "node",
  target: "node20",
  external: ["better-sqlite3"],
  loader: { ".sql": "text" },
  plugins: [await precompiledValidators()],
  logLevel: "warning",
};

rmSync("dist", { recursive: true, force: true });
// CommonJS starts faster than a module.
const program = (entry, outfile, external = []) =>
  build({
    ...shared,
    entryPoints: [entry],
    outfile,
    format: "cjs",
    minify: true,
    external: [...shared.external, ...external],
    supported: { "dynamic-import": false },
  });

await Promise.all([
  build({ ...shared, entryPoints: ["src/bus/index.ts"], outfile: "dist/index.js", format: "esm" }),
  program("src/cli/bin.ts", "dist/postbook.cjs"),
  program("src/cli/main.ts", "dist/cli.cjs", ["@modelcontextprotocol/sdk"]),
  program("src/cli/main.ts", "dist/mcp.cjs"),
]);
chmodSync("dist/postbook.cjs", 0o755);
execFileSync("node_modules/.bin/tsc", ["--noEmit", "false", "--noCheck"], { stdio: "inherit" });

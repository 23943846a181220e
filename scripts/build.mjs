// Bundles each entry on its own, since start-up time is mostly the code that Node has to read.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { chmodSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
import { inlineDriver } from "./inline-driver.mjs";
import { lazyBuiltins } from "./lazy-builtins.mjs";
import { precompiledValidators } from "./precompile-validators.mjs";

const validators = await precompiledValidators();
// jsonc-parser's main file is one that no bundler can follow.
const shared = {
  bundle: true,
  platform: "node",
  target: "node20",
  loader: { ".sql": "text" },
  logLevel: "warning",
  mainFields: ["module", "main"],
};

const RARELY_USED = ["child_process", "crypto", "net", "os", "readline", "timers/promises", "tty"];
const HOOK_OPERATIONS = ["check_in", "check_files", "leave", "own_session", "next_wake", "report_wake", "unread"];

/** Leaves out what commands load with `import()`, unless it matches. */
function onlyLoading(wanted) {
  return {
    name: "only-loading",
    setup({ onResolve }) {
      onResolve({ filter: /^\./ }, ({ kind, path }) =>
        kind === "dynamic-import" && !wanted.test(path) ? { path, external: true } : undefined,
      );
    },
  };
}

/** Builds a program as CommonJS, which starts faster than a module, and returns its code. */
async function program(entry, outfile, { loadsLater = /./, operations, define } = {}) {
  await build({
    ...shared,
    entryPoints: [entry],
    outfile,
    format: "cjs",
    minify: true,
    define,
    external: ["better-sqlite3"],
    plugins: [validators(operations), onlyLoading(loadsLater), inlineDriver(), lazyBuiltins(RARELY_USED)],
    supported: { "dynamic-import": false },
  });
  // The launcher reads bundles as Latin-1, which is quickest, and esbuild leaves regular expressions unescaped.
  const code = readFileSync(outfile, "utf8").replace(
    /[\u0080-\uffff]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
  writeFileSync(outfile, code);
  return code;
}

rmSync("dist", { recursive: true, force: true });
const bundles = await Promise.all([
  program("src/hooks/main.ts", "dist/hook.cjs", { operations: HOOK_OPERATIONS }),
  program("src/cli/main.ts", "dist/cli.cjs", { loadsLater: /^$/ }),
  program("src/cli/main.ts", "dist/mcp.cjs", { loadsLater: /mcp\/stdio/ }),
  program("src/cli/main.ts", "dist/full.cjs"),
]);
const buildId = createHash("sha256").update(bundles.join("")).digest("hex").slice(0, 12);
await program("src/cli/bin.ts", "dist/postbook.cjs", { define: { BUILD_ID: JSON.stringify(buildId) } });
chmodSync("dist/postbook.cjs", 0o755);

await build({
  ...shared,
  entryPoints: ["src/bus/index.ts"],
  outfile: "dist/index.js",
  format: "esm",
  external: ["better-sqlite3"],
  plugins: [validators()],
});
await build({
  ...shared,
  entryPoints: ["copilot", "opencode", "pi"].map((name) => `src/hooks/plugins/${name}.ts`),
  outdir: "dist/plugins",
  format: "esm",
  external: ["@github/copilot-sdk"],
});
execFileSync("node_modules/.bin/tsc", ["--noEmit", "false", "--noCheck"], { stdio: "inherit" });

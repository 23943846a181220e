// Bundles each entry on its own, since start-up time is mostly the code that Node has to read.
import { createHash } from "node:crypto";
import { chmodSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
import { buildNotices } from "./build-notices.mjs";
import { buildTypes } from "./build-types.mjs";
import { buildWeb } from "./build-web.mjs";
import { derivedModules, EVENT_VALIDATORS, EVERYDAY_COMMANDS, filesIn, OPERATIONS } from "./derived-modules.mjs";
import { harnessFolders } from "./harness-folders.mjs";
import { inlineDriver } from "./inline-driver.mjs";
import { lazyAjv } from "./lazy-ajv.mjs";
import { lazyBuiltins } from "./lazy-builtins.mjs";
import { mustMatch, requireAllMatched } from "./replacements.mjs";
import { buildResultSchemas } from "./result-schemas.mjs";

const POSTGRES_DRIVER = ["pg", "pg-connection-string", "pgpass"];

// jsonc-parser's main file is one that no bundler can follow.
const shared = {
  bundle: true,
  platform: "node",
  target: "node20",
  loader: { ".sql": "text", ".md": "text" },
  logLevel: "warning",
  metafile: true,
  mainFields: ["module", "main"],
};

const builds = [];

const RARELY_USED = [
  "child_process",
  "crypto",
  "dns",
  "http",
  "https",
  "module",
  "net",
  "os",
  "readline",
  "stream/consumers",
  "timers/promises",
  "tty",
  "worker_threads",
];

/** jsonc-parser makes 1,200 strings for its formatter as it loads, which only a program that edits needs. */
const droppable = mustMatch("jsonc-parser's string-intern.js", ({ resolveDir }) => ({
  path: `${resolveDir}/string-intern.js`,
  sideEffects: false,
}));
const withoutFormatter = {
  name: "without-formatter",
  setup({ onResolve }) {
    onResolve({ filter: /^\.\/string-intern(\.js)?$/ }, droppable);
  },
};

/** Builds a program as a function for `runBundle`, which starts faster than a module, and returns its code. */
async function program(entry, outfile, { external = [], isBrief, ...options } = {}) {
  const bundle = (files) =>
    build({
      ...shared,
      entryPoints: [entry],
      outfile,
      format: "cjs",
      minify: true,
      define: { "import.meta.filename": "__filename" },
      banner: { js: "(function (require, module, __filename, __dirname, HOOK_INPUT) {" },
      footer: { js: "})" },
      external: [
        "better-sqlite3",
        ...POSTGRES_DRIVER,
        "@lydell/node-pty",
        "bufferutil",
        "utf-8-validate",
        "./event-validators.cjs",
        ...external,
      ],
      plugins: [
        derivedModules({ files, isBrief }),
        harnessFolders,
        inlineDriver(),
        lazyBuiltins(RARELY_USED),
        lazyAjv(),
        withoutFormatter,
      ],
      supported: { "dynamic-import": false },
      ...options,
    });
  // The first pass shows which operations the program has, and the second adds their validators.
  builds.push(await bundle(filesIn(await bundle([]))));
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
  program("hooks/main.ts", "dist/hook.cjs", { isBrief: true }),
  program("hooks/status-line.ts", "dist/statusline.cjs", { isBrief: true }),
  program("hooks/waker.ts", "dist/waker.cjs"),
  program("src/cli/everyday.ts", "dist/cli.cjs", { isBrief: true }),
  program("src/cli/mcp-only.ts", "dist/mcp.cjs"),
  program("src/cli/main.ts", "dist/full.cjs", {
    external: ["../api/http/server.js", "../../api/mcp/stdio.js", "../../api/relay/server.js"],
  }),
  program("src/cli/main.ts", "dist/serve.cjs"),
]);
const buildId = createHash("sha256").update(bundles.join("")).digest("hex").slice(0, 12);
await program("src/cli/bin.ts", "dist/postbook.cjs", {
  define: { BUILD_ID: JSON.stringify(buildId), EVERYDAY_COMMANDS: JSON.stringify(EVERYDAY_COMMANDS.join(" ")) },
  banner: {},
  footer: {},
});
chmodSync("dist/postbook.cjs", 0o755);

await build({
  ...shared,
  stdin: { contents: EVENT_VALIDATORS, resolveDir: "." },
  outfile: "dist/event-validators.cjs",
  format: "cjs",
  minify: true,
});

const library = await build({
  ...shared,
  entryPoints: { index: "src/bus/index.ts", sealed: "src/sealed/index.ts" },
  outdir: "dist",
  format: "esm",
  external: ["better-sqlite3", ...POSTGRES_DRIVER],
  // Some of the bundled libraries are CommonJS, and use these two.
  banner: { js: 'const require = process.getBuiltinModule("node:module").createRequire(import.meta.url);' },
  define: { __filename: "import.meta.url" },
  plugins: [derivedModules()],
  supported: { "import-attributes": true },
});
const plugins = await build({
  ...shared,
  entryPoints: readdirSync("src/harnesses")
    .map((harness) => ({ in: `src/harnesses/${harness}/plugin.ts`, out: harness }))
    .filter((entry) => existsSync(entry.in)),
  outdir: "dist/plugins",
  format: "esm",
  external: ["@github/copilot-sdk"],
});
requireAllMatched();
buildNotices([...builds, library, plugins, await buildWeb()]);
buildTypes();
buildResultSchemas(OPERATIONS);

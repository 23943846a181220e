import assert from "node:assert/strict";
import { copyFileSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";

const compilerOptions = {
  module: "nodenext",
  target: "es2023",
  strict: true,
  exactOptionalPropertyTypes: true,
  noUncheckedIndexedAccess: true,
  skipLibCheck: false,
};

/** Only the compiler comes from this checkout, so every type must come with the package. */
export function checkLibrary({ cwd, packageFolder, run }) {
  mkdirSync(join(cwd, "node_modules"));
  symlinkSync(packageFolder, join(cwd, "node_modules/postbook"));
  copyFileSync(new URL("consumer.mts", import.meta.url), join(cwd, "consumer.mts"));
  writeFileSync(join(cwd, "tsconfig.json"), JSON.stringify({ compilerOptions, files: ["consumer.mts"] }));
  run(resolve("node_modules/.bin/tsc"), [], { stdio: "inherit" });
  assert.equal(run("node", ["consumer.mjs"]), "alice invalid_input function\n");
}

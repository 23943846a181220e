import { createRequire } from "node:module";
import { mustMatch } from "./replacements.mjs";

const require = createRequire(import.meta.url);
const { version } = require("better-sqlite3/package.json");
const isBundled = version.startsWith("12.");

const noteBindings = isBundled ? mustMatch("better-sqlite3's use of bindings", () => {}) : () => {};

/**
 * An esbuild plugin that bundles better-sqlite3's JavaScript, whose dozen files otherwise take a
 * quarter of `node -e 0` to load, and finds its folder without Node's resolver, which takes a twentieth.
 * That code must match the native addon, so it is used only where the very same version is installed.
 * Only version 12 finds its addon in the way that is replaced here.
 */
export function inlineDriver() {
  const modules = {
    "driver-folder": `
      const { existsSync } = require("node:fs");
      module.exports = require.main.paths.map((path) => path + "/better-sqlite3").find((path) => existsSync(path));`,
    "better-sqlite3/package.json": `
      module.exports = JSON.parse(require("node:fs").readFileSync(require("driver-folder") + "/package.json", "utf8"));`,
    "better-sqlite3": `
      const isBundled = ${isBundled} && require("better-sqlite3/package.json").version === "${version}";
      module.exports = isBundled ? require(${JSON.stringify(require.resolve("better-sqlite3"))}) : require("better-sqlite3");`,
    bindings: `
      module.exports = () => {
        const addon = { exports: {} };
        process.dlopen(addon, require("driver-folder") + "/build/Release/better_sqlite3.node");
        return addon.exports;
      };`,
  };
  return {
    name: "inline-driver",
    setup({ onResolve, onLoad }) {
      onResolve({ filter: /^(better-sqlite3(\/package\.json)?|bindings|driver-folder)$/ }, ({ path, importer }) =>
        path === importer ? { path, external: true } : { path, namespace: "driver" },
      );
      onLoad({ filter: /./, namespace: "driver" }, ({ path }) => {
        if (path === "bindings") noteBindings();
        return { contents: modules[path], loader: "js", resolveDir: "." };
      });
    },
  };
}

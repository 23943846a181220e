import { createRequire } from "node:module";

const require = createRequire(import.meta.url);

/**
 * An esbuild plugin that bundles better-sqlite3's JavaScript, whose dozen files otherwise take a
 * quarter of `node -e 0` to load. That code must match the native addon, so it is used only where the
 * very same version is installed. Only version 12 finds its addon in the way that is replaced here.
 */
export function inlineDriver() {
  const { version } = require("better-sqlite3/package.json");
  const modules = {
    "better-sqlite3": `
      const isBundled = ${version.startsWith("12.")} && require("better-sqlite3/package.json").version === "${version}";
      module.exports = isBundled ? require(${JSON.stringify(require.resolve("better-sqlite3"))}) : require("better-sqlite3");`,
    bindings: `module.exports = () => require("better-sqlite3/build/Release/better_sqlite3.node");`,
  };
  return {
    name: "inline-driver",
    setup({ onResolve, onLoad }) {
      onResolve({ filter: /^(better-sqlite3|bindings)$/ }, ({ path, namespace }) =>
        namespace === "driver" ? { path, external: true } : { path, namespace: "driver" },
      );
      onLoad({ filter: /./, namespace: "driver" }, ({ path }) => ({ contents: modules[path], resolveDir: "." }));
    },
  };
}

import { createRequire } from "node:module";

const require = createRequire(import.meta.url);

/**
 * An esbuild plugin that loads these Node modules at first use. Each costs milliseconds, and
 * libraries import them at the top although most commands never hash, spawn or ask the terminal.
 */
export function lazyBuiltins(names) {
  return {
    name: "lazy-builtins",
    setup({ onResolve, onLoad }) {
      onResolve({ filter: new RegExp(`^node:(${names.join("|")})$`) }, ({ path, namespace }) =>
        namespace === "lazy" ? { path, external: true } : { path, namespace: "lazy" },
      );
      onLoad({ filter: /./, namespace: "lazy" }, ({ path }) => ({
        contents: `
          let loaded;
          for (const key of ${JSON.stringify(Object.keys(require(path)))}) {
            Object.defineProperty(exports, key, { enumerable: true, get: () => (loaded ??= require("${path}"))[key] });
          }`,
      }));
    },
  };
}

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
        // The names are inherited, since esbuild would copy a module's own for each file that imports it.
        contents: `
          let loaded;
          const get = (_, key) => (key === "__esModule" ? false : (loaded ??= require("${path}"))[key]);
          module.exports = Object.create(new Proxy({}, { get }));`,
      }));
    },
  };
}

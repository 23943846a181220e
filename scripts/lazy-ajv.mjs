import { join } from "node:path";
import { mustMatch } from "./replacements.mjs";

const deferred = mustMatch("the MCP SDK's ajv-provider.js", ({ path, resolveDir }) => ({
  path: "ajv-provider",
  namespace: "lazy-ajv",
  pluginData: join(resolveDir, path),
}));

/**
 * An esbuild plugin that loads the MCP SDK's validator at first use. Every server makes one as it
 * starts, which loads all of ajv, although only a server that asks its client questions needs it.
 */
export function lazyAjv() {
  return {
    name: "lazy-ajv",
    setup({ onResolve, onLoad }) {
      onResolve({ filter: /^\.\.\/validation\/ajv-provider\.js$/ }, deferred);
      onLoad({ filter: /./, namespace: "lazy-ajv" }, ({ pluginData: file }) => ({
        contents: `
          export class AjvJsonSchemaValidator {
            getValidator(schema) {
              this.loaded ??= new (require(${JSON.stringify(file)}).AjvJsonSchemaValidator)();
              return this.loaded.getValidator(schema);
            }
          }`,
        resolveDir: ".",
      }));
    },
  };
}

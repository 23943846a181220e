import { Ajv } from "ajv";
import standaloneCode from "ajv/dist/standalone/index.js";
import { importSources } from "./import-sources.mjs";

const SCHEMAS = `
  export * as OPERATIONS from "./src/operations/catalog.ts";
  export { inputSchema } from "./src/operations/input/schema.ts";
  export { AJV_OPTIONS } from "./src/operations/input/validators.ts";`;

/**
 * Makes esbuild plugins that put ajv's generated code, for the operations that are used, in the
 * place of the module that compiles at run time.
 */
export async function precompiledValidators() {
  const { OPERATIONS, inputSchema, AJV_OPTIONS } = await importSources("schemas", SCHEMAS);
  const ajv = new Ajv({ ...AJV_OPTIONS, code: { source: true } });
  for (const operation of Object.values(OPERATIONS)) ajv.addSchema(inputSchema(operation), operation.name);

  return (isUsed = () => true) => {
    const names = Object.values(OPERATIONS)
      .map(({ name }) => name)
      .filter(isUsed);
    const code = standaloneCode(ajv, Object.fromEntries(names.map((name) => [name, name])));
    const contents = `${code}\nexports.validatorOf = (operation) => exports[operation.name];`;
    return {
      name: "precompiled-validators",
      setup({ onResolve, onLoad }) {
        onResolve({ filter: /^\.\/validators\.js$/ }, () => ({ path: "validators", namespace: "generated" }));
        onLoad({ filter: /./, namespace: "generated" }, () => ({ contents, resolveDir: "." }));
      },
    };
  };
}

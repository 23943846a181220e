// What the sources work out from all operations, the build works out once, so that no bundle has to hold them all.
import { readdirSync } from "node:fs";
import { join, relative } from "node:path";
import { Ajv } from "ajv";
import standaloneCode from "ajv/dist/standalone/index.js";
import { importSources } from "./import-sources.mjs";
import { mustMatch } from "./replacements.mjs";

const FILES = readdirSync("src/operations", { recursive: true })
  .filter((name) => name.includes("/") && name.endsWith(".ts"))
  .map((name) => `src/operations/${name}`);

const sources = await importSources(
  "derived",
  `export * as OPERATIONS from "./src/operations/catalog.ts";
   export { inputSchema } from "./src/operations/input/schema.ts";
   export { AJV_OPTIONS } from "./src/operations/input/validators.ts";
   export { EVENT_AJV_OPTIONS, SCHEMAS } from "./src/events/schemas/event-validators.ts";
   export { TOOLS } from "./src/operations/tools.ts";
   export { APPROVED_TOOLS } from "./src/harnesses/approved-tools.ts";
   export { everydayCommands } from "./src/cli/everyday-groups.ts";
   ${FILES.map((file, index) => `export * as file${index} from "./${file}";`).join("\n")}`,
);

/** Each operation, with the file that defines it and its name there. */
const DEFINED = FILES.flatMap((file, index) =>
  Object.entries(sources[`file${index}`])
    .filter(([, value]) => Object.values(sources.OPERATIONS).includes(value))
    .map(([exported, operation]) => ({ file, exported, operation })),
);

const ajv = new Ajv({ ...sources.AJV_OPTIONS, code: { source: true } });
for (const { operation } of DEFINED) ajv.addSchema(sources.inputSchema(operation), operation.name);

export const { OPERATIONS } = sources;
export const EVERYDAY_COMMANDS = sources.everydayCommands();

/** The source files that an esbuild result has taken any code from. */
export function filesIn({ metafile }) {
  const inputs = Object.values(metafile.outputs).flatMap((output) => Object.entries(output.inputs));
  return inputs.filter(([, { bytesInOutput }]) => bytesInOutput > 0).map(([file]) => file);
}

function validators({ files }) {
  const names = DEFINED.filter(({ file }) => files.includes(file)).map(({ operation }) => [
    operation.name,
    operation.name,
  ]);
  return `${standaloneCode(ajv, Object.fromEntries(names))}\nexports.validatorOf = (operation) => exports[operation.name];`;
}

const eventAjv = new Ajv({ ...sources.EVENT_AJV_OPTIONS, schemas: sources.SCHEMAS, code: { source: true } });
const eventNames = Object.keys(sources.SCHEMAS).map((name) => [name, name]);
export const EVENT_VALIDATORS = standaloneCode(eventAjv, Object.fromEntries(eventNames));

/** It is as large as the rest of a hook, and most runs check no event. One that lives long has it from its start. */
function eventValidators({ isBrief }) {
  const load = isBrief
    ? 'require("./event-validators.cjs")'
    : `((exports) => { ${EVENT_VALIDATORS}; return exports; })({})`;
  return `let all; exports.eventValidator = (name) => (all ??= ${load})[name];`;
}

function tools() {
  const defined = DEFINED.filter(({ operation }) => sources.TOOLS.includes(operation));
  const imports = defined.map(({ file, exported }) => `import { ${exported} } from "./${file}";`);
  return `${imports.join("\n")}\nexport const TOOLS = [${defined.map(({ exported }) => exported)}];`;
}

const MODULES = new Map(
  Object.entries({
    "src/operations/input/validators.ts": validators,
    "src/events/schemas/event-validators.ts": eventValidators,
    "src/operations/tools.ts": tools,
    "src/harnesses/approved-tools.ts": () => `export const APPROVED_TOOLS = ${JSON.stringify(sources.APPROVED_TOOLS)};`,
  }).map(([file, generate]) => [file, mustMatch(file, generate)]),
);

/** An esbuild plugin that writes those modules out. Only the operations in `files` get their compiled validators. */
export function derivedModules({ files = FILES, isBrief = false } = {}) {
  return {
    name: "derived-modules",
    setup({ onResolve, onLoad }) {
      // Outside the package, ajv's CommonJS is not taken for an ES module.
      onResolve({ filter: /\/(validators|event-validators|tools|approved-tools)\.js$/ }, ({ path, resolveDir }) => {
        const file = relative(".", join(resolveDir, path.replace(/js$/, "ts")));
        return MODULES.has(file) ? { path: file, namespace: "derived" } : undefined;
      });
      onLoad({ filter: /./, namespace: "derived" }, ({ path }) => ({
        contents: MODULES.get(path)({ files, isBrief }),
        resolveDir: ".",
      }));
    },
  };
}

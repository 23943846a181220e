import { createScratch } from "../scratch.mjs";
import { programOf } from "./build.mjs";
import { importFrom } from "./import-from.mjs";
import { commandNames, harnessCommandNames } from "./names/commands.mjs";
import { relayRouteNames, serverRouteNames } from "./names/routes.mjs";
import { toolNames } from "./names/tools.mjs";
import { typeNames } from "./names/types.mjs";

const DEFINITIONS = `
  export * as operations from "./src/operations/catalog.ts";
  export { inputSchema } from "./src/operations/input/schema.ts";
  export { buildProgram } from "./src/cli/program.ts";
  export { ROUTES as RELAY_ROUTES } from "./src/api/relay/app.ts";
  export { SETTINGS } from "./src/settings.ts";`;

/** Every name that a built tree offers, sorted. Released lists are compared with this, so no spelling may change. */
export async function gatherNames(tree) {
  const scratch = createScratch();
  try {
    const definitions = await importFrom(tree, DEFINITIONS, scratch);
    const program = programOf(tree);
    const names = [
      ...commandNames(definitions.buildProgram()),
      ...harnessCommandNames(program, scratch),
      ...(await toolNames(program, scratch, definitions)),
      ...(await serverRouteNames(program, scratch)),
      ...relayRouteNames(definitions.RELAY_ROUTES),
      ...Object.keys(definitions.SETTINGS).map((name) => `setting ${name}`),
      ...typeNames(tree, definitions.operations),
    ];
    return [...new Set(names)].sort();
  } finally {
    scratch.remove();
  }
}

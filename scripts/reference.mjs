// Writes docs/reference from the definitions in src. With --check, it only says which pages are stale.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { importSources } from "./import-sources.mjs";
import { commandsPage } from "./reference/commands.mjs";
import { eventsPage } from "./reference/events.mjs";
import { routesPage } from "./reference/routes.mjs";
import { toolsPage } from "./reference/tools.mjs";

const FOLDER = "docs/reference";
const PAGES = { tools: toolsPage, commands: commandsPage, events: eventsPage, routes: routesPage };
const NOTICE = "<!-- Generated from the definitions in src by `npm run reference`. -->";

const definitions = await importSources(
  "reference",
  `export { TOOL_GROUPS } from "./src/operations/operation.ts";
   export { toolsOf } from "./src/operations/tool-groups.ts";
   export { buildProgram } from "./src/cli/program.ts";
   export { EVENT_VERSIONS } from "./src/events/catalog.ts";
   export { EVENT_SCHEMAS } from "./src/events/schemas/index.ts";
   export { CONTENT } from "./src/events/schemas/content.ts";
   export { API } from "./src/api/http/route.ts";
   export { ROUTES } from "./src/api/http/routes.ts";
   export { ROUTES as RELAY_ROUTES } from "./src/api/relay/app.ts";`,
);

for (const [name, blocksOf] of Object.entries(PAGES)) {
  const file = `${FOLDER}/${name}.md`;
  const text = `${[NOTICE, ...blocksOf(definitions)].filter(Boolean).join("\n\n")}\n`;
  if (!process.argv.includes("--check")) {
    mkdirSync(FOLDER, { recursive: true });
    writeFileSync(file, text);
  } else if (!existsSync(file) || readFileSync(file, "utf8") !== text) {
    console.error(`${file} is stale. Run: npm run reference`);
    process.exitCode = 1;
  }
}

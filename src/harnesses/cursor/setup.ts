import { homedir } from "node:os";
import { join } from "node:path";
import { nearestEntrySwitches, serverEntry } from "../setup/server-entries.js";
import { mcpEntry, mcpServersFile, type Setup } from "../setup/setup.js";
import { isTrue } from "../setup/switches.js";

/** Cursor may start the server in any folder, and fills in this variable. */
// biome-ignore lint/suspicious/noTemplateCurlyInString: the placeholder is Cursor's.
const PROJECT = { POSTBOOK_PROJECT: "${workspaceFolder}" };

function cursorFolder(project?: string): string {
  return join(project ?? homedir(), ".cursor");
}

function serversPath(project?: string): string {
  return join(cursorFolder(project), "mcp.json");
}

export const setup: Setup = {
  name: "cursor",
  title: "Cursor",
  command: "cursor",
  folder: cursorFolder,
  files: (target, home) => [
    mcpServersFile(serversPath(target.project), {
      type: "stdio",
      ...mcpEntry(target, home),
      env: PROJECT,
    }),
  ],
  switches: ({ project }, folder) =>
    nearestEntrySwitches([serverEntry(serversPath(folder))], serverEntry(serversPath(project)), [
      { key: ["disabled"], isOff: isTrue },
    ]),
  nextSteps: () => [
    "it gets the tools only, with no hooks or waking. This set-up has not been run against Cursor itself.",
  ],
};

import { homedir } from "node:os";
import { join } from "node:path";
import { mcpEntry, mcpServersFile, type Setup } from "../setup/setup.js";

/** Cursor may start the server in any folder, and fills in this variable. */
// biome-ignore lint/suspicious/noTemplateCurlyInString: the placeholder is Cursor's.
const PROJECT = { POSTBOOK_PROJECT: "${workspaceFolder}" };

function cursorFolder(project?: string): string {
  return join(project ?? homedir(), ".cursor");
}

export const setup: Setup = {
  name: "cursor",
  title: "Cursor",
  command: "cursor",
  folder: cursorFolder,
  files: (target, home) => [
    mcpServersFile(join(cursorFolder(target.project), "mcp.json"), {
      type: "stdio",
      ...mcpEntry(target, home),
      env: PROJECT,
    }),
  ],
  nextSteps: () => [
    "it gets the tools only, with no hooks or waking. This set-up has not been run against Cursor itself.",
  ],
};

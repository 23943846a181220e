import { homedir } from "node:os";
import { join } from "node:path";
import { mcpEntry, mcpServersFile, type Setup } from "../setup/setup.js";

function cursorFolder(project?: string): string {
  return join(project ?? homedir(), ".cursor");
}

export const setup: Setup = {
  title: "Cursor",
  command: "cursor",
  folder: cursorFolder,
  files: (target, home) => [
    mcpServersFile(join(cursorFolder(target.project), "mcp.json"), { type: "stdio", ...mcpEntry(target, home) }),
  ],
  nextSteps: () => [
    "it gets the tools only, with no hooks or waking. This set-up has not been run against Cursor itself.",
  ],
};

import { homedir } from "node:os";
import { join } from "node:path";
import { pluginFile, type Setup } from "../setup/setup.js";

function opencodeFolder(project?: string): string {
  return project
    ? join(project, ".opencode")
    : join(process.env.XDG_CONFIG_HOME || join(homedir(), ".config"), "opencode");
}

/** The plugin also registers the MCP server, so no configuration file is touched. */
export const setup: Setup = {
  name: "opencode",
  title: "OpenCode",
  command: "opencode",
  folder: opencodeFolder,
  files: (target, home) => [
    pluginFile(join(opencodeFolder(target.project), "plugins/postbook.js"), "opencode", target, home),
  ],
};

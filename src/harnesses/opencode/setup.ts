import { homedir } from "node:os";
import { join } from "node:path";
import { pluginFile, type Setup, type Whereabouts } from "../setup/setup.js";

function opencodeFolder({ project, profile = process.env.XDG_CONFIG_HOME }: Whereabouts = {}): string {
  return project ? join(project, ".opencode") : join(profile || join(homedir(), ".config"), "opencode");
}

/** The plugin also registers the MCP server, so no configuration file is touched. */
export const setup: Setup = {
  name: "opencode",
  title: "OpenCode",
  command: "opencode",
  folder: opencodeFolder,
  profileVariable: "XDG_CONFIG_HOME",
  files: (target, home) => [pluginFile(join(opencodeFolder(target), "plugins/postbook.js"), "opencode", target, home)],
};

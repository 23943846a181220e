import { homedir } from "node:os";
import { join } from "node:path";
import { DISABLING_VARIABLE, mergedEntrySwitches } from "../setup/server-entries.js";
import { pluginFile, type Setup, type Switch, type Whereabouts } from "../setup/setup.js";
import { inEach, isFalse } from "../setup/switches.js";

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
  switches({ profile }, folder) {
    const paths = [...new Set([opencodeFolder({ profile }), folder, opencodeFolder({ project: folder })])].flatMap(
      (each) => ["opencode.json", "opencode.jsonc"].map((name) => join(each, name)),
    );
    return [
      ...mergedEntrySwitches(
        paths.toReversed().map((path) => ({ path, key: ["mcp", "postbook"] })),
        [
          { key: ["enabled"], isOff: isFalse },
          { ...DISABLING_VARIABLE, key: ["environment", "POSTBOOK_DISABLE"] },
        ],
      ),
      ...inEach(
        paths,
        ["postbook*", "postbook_*"].flatMap((tools): Omit<Switch, "path">[] => [
          { key: ["tools", tools], isOff: isFalse, stops: "tools" },
          { key: ["permission", tools], isOff: (value) => value === "deny", stops: "tools" },
        ]),
      ),
    ];
  },
};

import { pathToFileURL } from "node:url";
import type { Engine } from "../launch/engine.js";
import { installedText, writeOwn } from "../launch/own-files.js";
import { setup } from "./setup.js";

/** The plugin registers the MCP server, and OpenCode lists a server's tools before each request. */
export const engine: Engine = {
  command: "opencode",
  variables: ["OPENCODE_CONFIG_DIR"],
  resume: (conversation) => ["--session", conversation],

  prepare(spec) {
    const plugin = writeOwn(spec, "postbook.js", installedText(setup, spec, "postbook.js"));
    const config = writeOwn(spec, "opencode.json", JSON.stringify({ plugin: [pathToFileURL(plugin).href] }));
    return {
      args: [...(spec.prompt ? ["--prompt", spec.prompt] : []), ...(spec.skipsPermissions ? ["--auto"] : [])],
      env: { OPENCODE_CONFIG: config, POSTBOOK_LAUNCH_PLUGIN: "opencode" },
    };
  },
};

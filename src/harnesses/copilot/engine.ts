import { dirname } from "node:path";
import type { Engine, LaunchSpec } from "../launch/engine.js";
import { hasInstalledHooks, installedText, writeOwn } from "../launch/own-files.js";
import { setup } from "./setup.js";

/** A plugin is the only way to give it hooks for one run. */
function writePlugin(spec: LaunchSpec): string {
  writeOwn(spec, "plugin/hooks.json", installedText(setup, spec, "postbook.json"));
  return dirname(writeOwn(spec, "plugin/plugin.json", JSON.stringify({ name: "postbook", hooks: "hooks.json" })));
}

export const engine: Engine = {
  command: "copilot",
  variables: ["COPILOT_HOME"],
  // Its own way needs --experimental, which turns on other features too.
  isWokenByKeys: true,
  resume: (conversation, prompt) => [`--resume=${conversation}`, "--interactive", prompt],

  prepare(spec) {
    const servers = writeOwn(spec, "mcp-config.json", installedText(setup, spec, "mcp-config.json"));
    return {
      args: [
        `--additional-mcp-config=@${servers}`,
        ...(hasInstalledHooks(setup, spec, "postbook.json") ? [] : [`--plugin-dir=${writePlugin(spec)}`]),
        ...(spec.skipsPermissions ? ["--yolo"] : []),
        ...(spec.prompt ? ["--interactive", spec.prompt] : []),
      ],
    };
  },
};

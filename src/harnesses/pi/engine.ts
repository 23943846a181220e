import { existsSync } from "node:fs";
import type { Engine } from "../launch/engine.js";
import { installedText, writeOwn } from "../launch/own-files.js";
import { extensionPath, setup } from "./setup.js";

/** Pi waits for the extension, which offers the tools. It has no permission prompts to switch off. */
export const engine: Engine = {
  command: "pi",
  variables: ["PI_CODING_AGENT_DIR"],

  resume(conversation, _prompt, { cwd, home }) {
    const users = extensionPath({}, home);
    const isPassed = existsSync(users) && !existsSync(extensionPath({ project: cwd }, home));
    return ["--session", conversation, ...(isPassed ? ["-e", users] : [])];
  },

  prepare(spec) {
    const extension = writeOwn(spec, "postbook.js", installedText(setup, spec, "postbook.js"));
    return { args: ["-e", extension, ...(spec.prompt ? [spec.prompt] : [])], env: { POSTBOOK_LAUNCH_PLUGIN: "pi" } };
  },
};

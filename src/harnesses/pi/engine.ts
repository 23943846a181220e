import type { Engine } from "../launch/engine.js";
import { installedText, writeOwn } from "../launch/own-files.js";
import { setup } from "./setup.js";

/** Pi waits for the extension, which offers the tools. It has no permission prompts to switch off. */
export const engine: Engine = {
  command: "pi",
  variables: ["PI_CODING_AGENT_DIR"],
  resume: (conversation) => ["--session", conversation],

  prepare(spec) {
    const extension = writeOwn(spec, "postbook.js", installedText(setup, spec, "postbook.js"));
    return { args: ["-e", extension, ...(spec.prompt ? [spec.prompt] : [])], env: { POSTBOOK_LAUNCH_PLUGIN: "pi" } };
  },
};

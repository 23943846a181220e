import type { Engine } from "./engine.js";
import { installedText, writeOwn } from "./own-files.js";

/** Pi waits for the extension, which offers the tools. It has no permission prompts to switch off. */
export const pi: Engine = {
  command: "pi",
  variables: ["PI_CODING_AGENT_DIR"],

  prepare(spec) {
    const extension = writeOwn(spec, "postbook.js", installedText("pi", spec, "postbook.js"));
    return { args: ["-e", extension, ...(spec.prompt ? [spec.prompt] : [])], env: { POSTBOOK_LAUNCH_PLUGIN: "pi" } };
  },
};

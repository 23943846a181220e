import { mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { APPROVED_TOOLS } from "../approved-tools.js";
import type { Engine } from "../launch/engine.js";
import { installedText, linkTheRest, writeOwn } from "../launch/own-files.js";
import { readConfig } from "../setup/plan.js";
import { setup } from "./setup.js";

/** It takes extra settings only from a file that root owns, so it gets a folder of its own that mirrors the user's. */
export const engine: Engine = {
  command: "gemini",
  variables: [],
  isWokenByKeys: true,
  resume: (conversation, prompt) => ["--resume", conversation, `--prompt-interactive=${prompt}`],

  prepare(spec) {
    const users = setup.folder();
    // Its conversations are kept here, and have to outlast the launch's folder.
    mkdirSync(join(users, "tmp"), { recursive: true });
    const settings = installedText(setup, spec, "settings.json", readConfig(join(users, "settings.json")));
    linkTheRest(users, dirname(writeOwn(spec, ".gemini/settings.json", settings)));
    // With the swarm tools, the server is not trusted as a whole.
    const approved = APPROVED_TOOLS.map((tool) => `mcp_postbook_${tool}`).join(",");
    return {
      args: [
        ...(spec.tools.includes("swarm") ? [`--allowed-tools=${approved}`] : []),
        ...(spec.skipsPermissions ? ["--approval-mode=yolo"] : []),
        ...(spec.prompt ? [`--prompt-interactive=${spec.prompt}`] : []),
      ],
      env: { GEMINI_CLI_HOME: spec.folder },
    };
  },
};

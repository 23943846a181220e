import { homedir } from "node:os";
import { join } from "node:path";
import { pluginFile, type Setup, type Target } from "../setup/setup.js";
import { shellWord } from "../setup/shell.js";

/** Pi's global configuration is never touched: the extension is a project's own, or is passed at launch. */
export function extensionPath({ project }: Pick<Target, "project">, home: string): string {
  return project ? join(project, ".pi/extensions/postbook.js") : join(home, "pi/postbook.js");
}

export const setup: Setup = {
  name: "pi",
  title: "Pi",
  command: "pi",
  folder: () => process.env.PI_CODING_AGENT_DIR || join(homedir(), ".pi"),
  files: (target, home) => [pluginFile(extensionPath(target, home), "pi", target, home)],
  nextSteps: (target, home) => [
    target.project
      ? "start it in this very folder, and trust the project if it asks."
      : `start it as \`pi -e ${shellWord(extensionPath(target, home))}\`, or run \`postbook install --harness pi --scope project\` in a repository.`,
  ],
};

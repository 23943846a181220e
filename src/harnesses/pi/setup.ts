import { homedir } from "node:os";
import { join } from "node:path";
import { type Finding, fault, note } from "../../findings.js";
import { isWithin, throughLinks } from "../../machine/paths.js";
import { peek } from "../peek.js";
import { pluginFile, type Setup, type Target } from "../setup/setup.js";
import { shellWord } from "../setup/shell.js";

/** Pi's global configuration is never touched: the extension is a project's own, or is passed at launch. */
export function extensionPath({ project }: Pick<Target, "project">, home: string): string {
  return project ? join(project, ".pi/extensions/postbook.js") : join(home, "pi/postbook.js");
}

/** From version 0.79 on, Pi loads a project's extension only if the project, or a folder above it, is trusted. */
function checkTrust({ project }: Target): Finding[] {
  const folder = process.env.PI_CODING_AGENT_DIR || join(homedir(), ".pi/agent");
  if (!project || peek(join(folder, "settings.json")).defaultProjectTrust === "always") return [];
  const path = join(folder, "trust.json");
  const [nearest] = Object.entries(peek(path))
    .filter(([above, isTrusted]) => typeof isTrusted === "boolean" && isWithin(throughLinks(project), above))
    .sort(([left], [right]) => right.length - left.length);
  if (nearest?.[1]) return [];
  const remedy = `Start pi in ${project}, type /trust, and start it again.`;
  return [
    nearest
      ? fault("Pi", `${path} says that ${nearest[0]} is not trusted, so the extension is not loaded.`, remedy)
      : note("Pi", `From 0.79 on, it loads the extension only once ${project} is trusted in ${path}.`, remedy),
  ];
}

export const setup: Setup = {
  name: "pi",
  title: "Pi",
  command: "pi",
  folder: () => process.env.PI_CODING_AGENT_DIR || join(homedir(), ".pi"),
  files: (target, home) => [pluginFile(extensionPath(target, home), "pi", target, home)],
  check: checkTrust,
  nextSteps: (target, home) => [
    target.project
      ? "start it in this very folder, and trust the project if it asks. Until then it does not load the extension."
      : `start it as \`pi -e ${shellWord(extensionPath(target, home))}\`, or run \`postbook install --harness pi --scope project\` in a repository.`,
  ],
};

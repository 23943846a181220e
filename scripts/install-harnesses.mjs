// Installs the real coding agents that test/harnesses runs, about 2 GB.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { installFromConda, installFromNpm, linkCommand, OUTSIDE } from "./outside-programs.mjs";

export const HARNESS_BIN = join(OUTSIDE, "bin");

const VERSIONS = {
  "@anthropic-ai/claude-code": "2.1.358",
  "@earendil-works/pi-coding-agent": "0.74.2", // The last that runs on Node 20, and what npm installs there.
  "@github/copilot": "1.0.102",
  "@google/gemini-cli": "0.72.0",
  "@openai/codex": "0.177.3",
  "opencode-ai": "1.19.5",
  reasonix: "1.38.11",
};

// No install script runs, so native programs are taken straight from their platform's package.
const PLATFORM = `${process.platform}-${process.arch}`;
const COMMANDS = {
  claude: `@anthropic-ai/claude-code-${PLATFORM}/claude`,
  codex: ".bin/codex",
  copilot: `@github/copilot-${PLATFORM}/copilot`,
  gemini: ".bin/gemini",
  opencode: `opencode-${PLATFORM}/bin/opencode`,
  pi: ".bin/pi",
  reasonix: ".bin/reasonix",
};

const ON_NODE_22 = { "@earendil-works/pi-coding-agent": "1.11.0", "@qwen-code/qwen-code": "0.24.4" };
const COMMANDS_ON_NODE_22 = { "pi-current": "pi", qwen: "qwen" };

/** Only the harness runs on that Node. Postbook stays on the one that its SQLite driver was built for. */
function installOnNode22() {
  const [folder, node] = [join(OUTSIDE, "on-node-22"), join(OUTSIDE, "node-22")];
  if (!installFromConda(node, { node: "nodejs=22" })) return;
  installFromNpm(folder, ON_NODE_22);
  for (const [command, target] of Object.entries(COMMANDS_ON_NODE_22)) {
    const script = `#!/bin/sh\nexec '${node}/bin/node' '${folder}/node_modules/.bin/${target}' "$@"\n`;
    writeFileSync(join(HARNESS_BIN, command), script, { mode: 0o755 });
  }
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  installFromNpm(OUTSIDE, VERSIONS);
  for (const [command, target] of Object.entries(COMMANDS))
    linkCommand(HARNESS_BIN, command, join(OUTSIDE, "node_modules", target));
  installOnNode22();
  console.log(`The harnesses are in ${HARNESS_BIN}.`);
}

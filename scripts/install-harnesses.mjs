// Installs the real coding agents that test/harnesses runs. At about 2 GB, they are kept out of the dependencies.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

export const HARNESSES = resolve(process.env.POSTBOOK_TEST_HARNESSES ?? join(tmpdir(), "postbook-harnesses"));
export const HARNESS_BIN = join(HARNESSES, "bin");

const VERSIONS = {
  "@anthropic-ai/claude-code": "2.1.358",
  "@earendil-works/pi-coding-agent": "0.74.2", // Later ones do not run on Node 20.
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

function isInstalled([name, version]) {
  const manifest = join(HARNESSES, "node_modules", name, "package.json");
  return existsSync(manifest) && JSON.parse(readFileSync(manifest, "utf8")).version === version;
}

function install() {
  mkdirSync(HARNESS_BIN, { recursive: true });
  const wanted = Object.entries(VERSIONS);
  if (!wanted.every(isInstalled)) {
    const flags = ["--prefix", HARNESSES, "--save-exact", "--ignore-scripts", "--no-audit", "--no-fund"];
    const packages = wanted.map(([name, version]) => `${name}@${version}`);
    execFileSync("npm", ["install", ...flags, ...packages], { cwd: HARNESSES, stdio: "inherit" });
  }
  for (const [command, target] of Object.entries(COMMANDS)) {
    const link = join(HARNESS_BIN, command);
    if (existsSync(link)) continue;
    rmSync(link, { force: true });
    symlinkSync(join("..", "node_modules", target), link);
    if (!existsSync(link)) throw new Error(`npm installed no ${command} for ${PLATFORM}.`);
  }
  console.log(`The harnesses are in ${HARNESS_BIN}.`);
}

if (process.argv[1] === fileURLToPath(import.meta.url)) install();

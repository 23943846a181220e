// What macOS does differently. On Linux these also run with test/support/macos, which is where they can fail.
import { symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { sandbox } from "../support/sandbox.js";
import { hooksOf, payload } from "../support/stand-ins.js";

/** Runs commands as the children of a program that has this name and these arguments. */
async function under(box, name, args, commands, options) {
  const program = join(box.folder("programs"), name);
  symlinkSync(process.execPath, program);
  const script = join(box.root, "harness.cjs");
  writeFileSync(
    script,
    `{
      const run = ({ words, env, input }) => require("child_process").spawnSync(words[0], words.slice(1),
        { input, encoding: "utf8", env: { ...process.env, ...env, NODE_OPTIONS: "" } });
      console.log(JSON.stringify(${JSON.stringify(commands)}.map(run).map(({ stdout, stderr }) => stdout + stderr)));
      process.exit();
    }`,
  );
  const { stdout } = await box.run(program, args, { ...options, env: { NODE_OPTIONS: `--require ${script}` } });
  return JSON.parse(stdout);
}

test("a sandbox that refuses ps knows its session by the harness's variables, and its commit is guarded", async () => {
  const box = sandbox();
  const cwd = box.repository("shop");
  const bus = await box.bus({ agents: ["alice"], cwd });
  await bus.as("alice").reserve({ paths: ["a.txt"] });
  await box.json(["guard", "install"], { cwd });
  const codex = hooksOf(box, "codex", { cwd });
  await codex.hook("SessionStart");
  const inSandbox = { cwd, env: { CODEX_THREAD_ID: codex.id, CODEX_SANDBOX: "seatbelt" } };

  expect((await box.json(["whoami"], inSandbox)).agent.name).toBe("shop");
  expect(await box.json(["wait", "--timeout", "0.2"], inSandbox)).toMatchObject({ timed_out: true });
  const commit = await box.shell("touch a.txt && git add a.txt && git commit -m Edit", inSandbox);
  expect(commit).toMatchObject({ status: 1, stderr: expect.stringContaining("alice holds a.txt") });
  expect((await box.cli(["claim", "bob"], { cwd, env: { CODEX_SANDBOX: "seatbelt" } })).stderr).not.toContain(
    "a fault",
  );
});

test("a shell command finds Gemini CLI's session through system programs whose variables are hidden", async () => {
  const box = sandbox();
  const cwd = box.repository("shop");
  const start = { words: ["postbook", "hook", "gemini"], input: payload("gemini", "SessionStart", { cwd, id: "s" }) };
  const shell = { words: ["bash", "-c", "timeout 60 sh -c 'postbook whoami; :'; :"], env: { GEMINI_CLI: "1" } };
  expect((await under(box, "node", ["gemini.js"], [start, shell], { cwd }))[1]).toContain("You are shop.");
});

test.each([
  ["codex", ["please review the module"], true],
  ["codex", ["review the module and exec it"], true],
  ["codex", ["fix the app-server", "-m", "e"], true],
  ["codex", ["review", "--uncommitted"], false],
  ["codex", ["exec", "Say hello"], false],
  ["gemini", ["gemini.js", "what does mkdir -p do"], true],
  ["gemini", ["gemini.js", "-m", "flash", "-i", "-p means what"], true],
  ["gemini", ["gemini.js", "-m", "flash", "-p", "Say hello"], false],
])("%s %j joins by itself: %s", async (harness, args, joins) => {
  const box = sandbox();
  const cwd = box.repository("shop");
  const start = { words: ["postbook", "hook", harness], input: payload(harness, "SessionStart", { cwd, id: "s" }) };
  const [said] = await under(box, harness, args, [start], { cwd });
  expect(said.includes("You are shop")).toBe(joins);
});

test("on Windows, a command says at once to use WSL", async () => {
  const box = sandbox();
  writeFileSync(join(box.root, "windows.cjs"), 'Object.defineProperty(process, "platform", { value: "win32" });');
  const refused = await box.cli(["inbox"], { env: { NODE_OPTIONS: `--require ${join(box.root, "windows.cjs")}` } });
  expect(refused).toEqual({ status: 1, stdout: "", stderr: expect.stringMatching(/^postbook: .*Windows.*WSL.*\n$/) });
});

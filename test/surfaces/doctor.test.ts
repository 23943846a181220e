import { existsSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { mergeJson } from "../harnesses/rig/config.js";
import { sandbox } from "../support/sandbox.js";

const TEAMMATES = { command: "/home/mate/.postbook/bin/postbook", args: ["mcp"] };

async function installedFor(...words) {
  const box = sandbox();
  const cwd = box.repository("shop");
  symlinkSync(process.execPath, join(box.root, "bin/node"));
  box.env.PATH = `${join(box.root, "bin")}:/usr/bin:/bin`;
  await box.json(["install", "--yes", "--harness", ...words], { cwd });
  const at = (name) => join(box.root, name);
  const found = async (status, env) =>
    (await box.json(["doctor"], { cwd, env })).findings
      .filter((finding) => finding.status === status)
      .map(({ detail }) => detail.replaceAll(box.root, "~"));
  const edit = (name, change) => writeFileSync(at(name), change(readFileSync(at(name), "utf8")));
  return { box, cwd, at, edit, found, faults: (env) => found("fault", env) };
}

test("each fault names its file and entry, and --fix mends ours after showing it, and leaves the user's", async () => {
  const { box, cwd, at, edit, faults } = await installedFor("claude-code,opencode");
  await box.json(["guard", "install"], { cwd });
  edit(".claude.json", (text) => text.replace("bin/postbook", "bin/old"));
  edit(".claude/settings.json", (text) => text.replace('"Stop"', '"Renamed"').replace(/\s+"mcp__postbook__ack",/, ""));
  mergeJson(at("shop/.claude/settings.json"), { disableAllHooks: true });
  edit(".config/opencode/plugins/postbook.js", (text) => `${text}// Edited\n`);
  writeFileSync(at("shop/.git/hooks/pre-commit"), "#!/bin/sh\n");
  rmSync(at(".postbook/bin/postbook"));
  const switchedOff = "In ~/shop/.claude/settings.json, disableAllHooks switches Postbook's hooks off.";
  const all = [
    expect.stringContaining("~/.postbook/bin/postbook, which harnesses call, does not run"),
    'In ~/.claude.json, mcpServers.postbook.command is "~/.postbook/bin/old", not "~/.postbook/bin/postbook".',
    "In ~/.claude/settings.json, hooks.Stop is missing, hooks.Renamed is left over, permissions.allow lacks mcp__postbook__ack.",
    switchedOff,
    "~/.config/opencode/plugins/postbook.js is from another version, or has been edited.",
    expect.stringContaining("~/shop/.git/hooks/pre-commit does not call it"),
  ];
  expect(await faults()).toEqual(all);

  for (const flags of [[], ["--dry-run"]]) {
    const { stdout } = await box.cli(["doctor", "--fix", ...flags], { cwd });
    expect(stdout).toMatch(/- +"command": ".*bin\/old".*In all.*bin\/postbook\n.*hooks\/pre-commit/s);
    expect(await faults()).toEqual(all);
  }
  expect((await box.json(["doctor", "--fix", "--yes"], { cwd })).mended).toHaveLength(5);
  expect(await faults()).toEqual([switchedOff]);
  expect((await box.json(["doctor", "--fix"], { cwd })).mended).toEqual([]);
});

test("--fix sets up no harness that was never asked for, and no project that is gone", async () => {
  const { box, cwd, at } = await installedFor("cursor", "--scope", "project");
  box.folder(".gemini");
  rmSync(cwd, { recursive: true });
  expect(await box.json(["doctor", "--fix", "--yes"])).toMatchObject({ ok: true, mended: [] });
  expect([existsSync(at(".gemini/settings.json")), existsSync(cwd)]).toEqual([false, false]);
});

// test/harnesses/switched-off.test.ts has those that the real programs confirm.
test.each([
  ["claude-code", ".claude/settings.json", { permissions: { deny: ["mcp__postbook"] } }, "permissions.deny"],
  ["gemini", "shop/.gemini/settings.json", { mcp: { allowed: ["other"] } }, "mcp.allowed"],
  ["qwen", ".qwen/settings.json", { mcp: { excluded: ["post*"] } }, "mcp.excluded"],
  ["qwen", ".qwen/settings.json", { permissions: { deny: ["mcp__postbook"] } }, "permissions.deny"],
  ["qwen", "shop/.qwen/settings.json", { mcpServers: { postbook: { command: "/nope" } } }, "mcpServers.postbook"],
  ["claude-code", "shop/.mcp.json", { mcpServers: { postbook: { command: "/nope" } } }, "mcpServers.postbook"],
  ["claude-code", "shop/.mcp.json", { mcpServers: { postbook: TEAMMATES } }, "mcpServers.postbook"],
  ["claude-code", ".mcp.json", { mcpServers: { postbook: TEAMMATES } }, "mcpServers.postbook"],
  ["copilot", "shop/.github/mcp.json", { mcpServers: { postbook: TEAMMATES } }, "mcpServers.postbook"],
  ["qwen", "shop/.mcp.json", { mcpServers: { postbook: TEAMMATES } }, "mcpServers.postbook"],
  ["opencode", "shop/opencode.json", { mcp: { postbook: { command: [TEAMMATES.command] } } }, "mcp.postbook"],
  [
    "claude-code",
    ".claude.json",
    { mcpServers: { postbook: { env: { POSTBOOK_DISABLE: "1" } } } },
    "mcpServers.postbook.env.POSTBOOK_DISABLE",
  ],
  [
    "gemini",
    ".gemini/settings.json",
    { mcpServers: { postbook: { includeTools: [] } } },
    "mcpServers.postbook.includeTools",
  ],
  ["copilot", ".copilot/mcp-config.json", { mcpServers: { postbook: { tools: [] } } }, "mcpServers.postbook.tools"],
  ["cursor", ".cursor/mcp.json", { mcpServers: { postbook: { disabled: true } } }, "mcpServers.postbook.disabled"],
])("%s: %s switches the tools off", async (harness, file, settings, entry) => {
  const { at, faults } = await installedFor(harness);
  expect(await faults()).toEqual([]);
  mergeJson(at(file), settings);
  expect(await faults()).toEqual([`In ~/${file}, ${entry} switches Postbook's tools off.`]);
});

test("a project's entry is no fault if it starts Postbook, is declined, or is hidden by a nearer one", async () => {
  const { at, faults } = await installedFor("claude-code");
  mergeJson(at(".mcp.json"), { mcpServers: { postbook: TEAMMATES } });
  mergeJson(at("shop/.mcp.json"), { mcpServers: { postbook: { command: "postbook", args: ["mcp"] } } });
  expect(await faults()).toEqual([]);
  rmSync(at("shop/.mcp.json"));
  mergeJson(at("shop/.claude/settings.local.json"), { disabledMcpjsonServers: ["postbook"] });
  expect(await faults()).toEqual([]);
});

test("Codex's entries are merged key by key", async () => {
  const { box, edit, faults } = await installedFor("codex");
  const switchedOff = async () => (await faults()).filter((detail) => detail.includes("switches"));
  const inProject = (line) =>
    writeFileSync(join(box.folder("shop/.codex"), "config.toml"), `[mcp_servers.postbook]\n${line}\n`);
  edit(".codex/config.toml", (text) => text.replace("[mcp_servers.postbook]", "$&\nenabled_tools = []"));
  expect(await switchedOff()).toEqual([
    "In ~/.codex/config.toml, mcp_servers.postbook.enabled_tools switches Postbook's tools off.",
  ]);
  inProject('enabled_tools = ["send"]');
  expect(await switchedOff()).toEqual([]);
  inProject(`enabled_tools = ["send"]\ncommand = "${TEAMMATES.command}"`);
  expect(await switchedOff()).toEqual([
    "In ~/shop/.codex/config.toml, mcp_servers.postbook switches Postbook's tools off.",
  ]);
});

test("a folder that Gemini CLI distrusts is a fault, unless a longer rule or a setting trusts it", async () => {
  const { box, cwd, at, faults } = await installedFor("gemini");
  const rules = (more) =>
    writeFileSync(at(".gemini/trustedFolders.json"), JSON.stringify({ [box.root]: "DO_NOT_TRUST", ...more }));
  rules({ [`${cwd}/src`]: "TRUST_PARENT" });
  expect(await faults()).toEqual([]);
  rules({});
  expect(await faults()).toEqual([`In ~/.gemini/trustedFolders.json, ["~"] switches Postbook's tools off.`]);
  mergeJson(at(".gemini/settings.json"), { security: { folderTrust: { enabled: false } } });
  expect(await faults()).toEqual([]);
});

test.each([
  ["claude-code", ".claude/settings.json", "comment on line 2", '{\n// Mine\n"a": "//,}",'],
  ["claude-code", ".claude.json", "trailing comma on line 2", '\ufeff{"a": "//,}",\n"b": [1, ],'],
  ["codex", ".codex/hooks.json", "repeated key on line 1", '{"hooks": {},'],
  ["gemini", ".gemini/settings.json", "byte order mark on line 1", "\ufeff{ // Mine"],
  ["qwen", ".qwen/settings.json", "trailing comma on line 1", '{"a": [1, /* Mine */ ],'],
])("%s cannot read %s with a %s, as doctor and install say", async (harness, file, extra, start) => {
  const { box, at, edit, faults } = await installedFor(harness);
  edit(file, (text) => text.replace("{", start));
  const spoilt = readFileSync(at(file), "utf8");
  const said = `${file} has a ${extra}`;
  expect((await faults()).filter((detail) => !/trust them|the path/.test(detail))).toEqual([
    expect.stringContaining(said),
  ]);
  expect((await box.json(["install", "--yes", "--harness", harness])).harnesses[0].next_steps[0]).toContain(said);
  expect(readFileSync(at(file), "utf8")).toBe(spoilt);
});

test("of two keys of one name the last counts, and uninstall cleans both without bringing the first into force", async () => {
  const { box, at, edit, faults } = await installedFor("claude-code");
  const file = ".claude/settings.json";
  const settings = () => JSON.parse(readFileSync(at(file), "utf8"));
  edit(file, (text) => text.replace('"hooks": {', '$& "Old": [],').replace(/}\s*$/, ', "hooks": {}}'));
  expect(await faults()).toEqual([expect.stringContaining("hooks.SessionStart is missing")]);
  await box.json(["doctor", "--fix", "--yes"]);
  expect([await faults(), Object.keys(settings().hooks)]).toEqual([[], expect.arrayContaining(["SessionStart"])]);
  await box.json(["uninstall", "--yes"]);
  expect(settings()).toEqual({ hooks: {} });
  expect(readFileSync(at(file), "utf8")).toMatch(/^(?!.*postbook).*"Old"/s);
});

test("a home, a profile or a project that is reached through a link is the same one", async () => {
  const { box, at, faults } = await installedFor("claude-code");
  symlinkSync(box.home, at("linked-home"));
  expect(await faults({ POSTBOOK_HOME: at("linked-home") })).toEqual([]);
  symlinkSync(box.folder("profile"), at("linked-profile"));
  for (const name of ["profile", "linked-profile"])
    await box.json(["install", "--yes", "--harness", "claude-code"], { env: { CLAUDE_CONFIG_DIR: at(name) } });
  expect(JSON.parse(readFileSync(at(".postbook/installed.json"), "utf8")).targets).toHaveLength(2);
});

test("Pi's project is said to need trust until it has it", async () => {
  const { box, cwd, at, found } = await installedFor("pi", "--scope", "project");
  const trust = (decisions) => {
    mkdirSync(dirname(at(".pi/agent/trust.json")), { recursive: true });
    writeFileSync(at(".pi/agent/trust.json"), JSON.stringify(decisions));
  };
  const said = async (status) => (await found(status)).filter((detail) => detail.includes("trust"));
  expect(await said("note")).toHaveLength(1);
  trust({ [box.root]: true, [cwd]: false });
  expect(await said("fault")).toEqual([expect.stringContaining("~/shop is not trusted")]);
  trust({ [box.root]: true });
  expect([await said("note"), await said("fault")]).toEqual([[], []]);
});

test("Qwen Code's approval, its distrust, a hook that it does not wait for and an opt-out are each named", async () => {
  const { box, cwd, at, edit, found, faults } = await installedFor("qwen", "--scope", "project");
  expect((await found("note")).join()).toContain("approved them");
  mergeJson(at(".qwen/mcpApprovals.json"), { [cwd]: { postbook: { status: "approved" } } });
  writeFileSync(at("shop/.postbook-disable"), "");
  expect((await found("note")).join()).toMatch(/^(?!.*approved).*switched off in this folder/);

  edit("shop/.qwen/settings.json", (text) => text.replace('"timeout"', '"async": true, "timeout"'));
  expect(await faults()).toEqual([expect.stringContaining("async is left over")]);
  await box.json(["doctor", "--fix", "--yes"], { cwd });
  mergeJson(at(".qwen/settings.json"), { security: { folderTrust: { enabled: true } } });
  mergeJson(at(".qwen/trustedFolders.json"), { [box.root]: "TRUST_FOLDER", [cwd]: "DO_NOT_TRUST" });
  expect(await faults()).toEqual([expect.stringContaining("trustedFolders.json")]);
});

test.each([
  ["is commented out", (text) => text.replace("postbook_guard=", "# $&")],
  ["comes after an exit", (text) => text.replace("\n", "\nexit 0\n")],
])("a guard whose line %s is a fault, is mended, and leaves no trace", async (_how, spoil) => {
  const { box, cwd, at, edit, faults } = await installedFor("cursor");
  const hook = "shop/.git/hooks/pre-commit";
  writeFileSync(at(hook), "#!/bin/sh\necho mine\n", { mode: 0o755 });
  await box.json(["guard", "install"], { cwd });
  edit(hook, spoil);
  expect(await faults()).toHaveLength(1);
  await box.json(["guard", "install"], { cwd });
  expect(await faults()).toEqual([]);
  await box.json(["guard", "uninstall"], { cwd });
  expect(readFileSync(at(hook), "utf8")).toBe(spoil("#!/bin/sh\necho mine\n"));
});

test("what an outdated process could not do is no fault once it has gone", async () => {
  const { box, faults } = await installedFor("cursor");
  const failed = (code) =>
    `${JSON.stringify({ time: new Date().toISOString(), source: code, code, message: code, hint: "" })}\n`;
  writeFileSync(join(box.home, "faults.jsonl"), failed("store_newer") + failed("internal"));
  expect(await faults()).toEqual([expect.stringMatching(/: internal$/)]);
});

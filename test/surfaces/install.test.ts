import {
  chmodSync,
  cpSync,
  existsSync,
  linkSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { parse } from "jsonc-parser";
import { getStaticTOMLValue, parseTOML } from "toml-eslint-parser";
import { expect, test } from "vitest";
import { POSTBOOK } from "../../scripts/scratch.mjs";
import { APPROVED_TOOLS } from "../../src/harnesses/approved-tools.js";
import { describeWith } from "../support/needs.js";
import { sandbox } from "../support/sandbox.js";
import { terminal } from "../support/terminal.js";

const LIVED_IN = {
  ".claude.json": '{\n  "numStartups": 7,\n  "mcpServers": {},\n  "apiKey": "SECRET"\n}',
  ".claude/settings.json": `{\n\t// Mine\n\t"hooks": { "Stop": [{ "hooks": [{ "type": "command", "command": "~/bin/notify-postbook hook done" }] }] },\n\t"permissions": {\n\t\t"allow": [\n\t\t\t"Bash(ls)", // harmless\n\t\t],\n\t},\n}\n`,
  ".codex/config.toml":
    '# Mine\nmodel = "x" # quick\n\n[mcp_servers.other]\ncommand = "other"\n\n[sandbox_workspace_write]\nwritable_roots = ["/data"]',
  ".gemini/settings.json": '{"theme": "dark" /* always */}',
  ".copilot/mcp-config.json": '{\n    "mcpServers": {\n        "other": {"command": "other"} // keep\n    }\n}\n',
  ".cursor/mcp.json": "",
  ".config/opencode/opencode.json": "{}",
  ".pi/agent/settings.json": "{}",
};

function machine(files = LIVED_IN, save = (text) => text) {
  const box = sandbox();
  // Whatever harnesses this machine has must not count as the scratch user's.
  symlinkSync(process.execPath, join(box.root, "bin/node"));
  box.env.PATH = `${join(box.root, "bin")}:/usr/bin:/bin`;
  const at = (name) => join(box.root, name);
  const write = (name, text) => {
    mkdirSync(dirname(at(name)), { recursive: true });
    writeFileSync(at(name), text);
  };
  for (const [name, text] of Object.entries(files)) write(name, save(text));
  const read = (name) => readFileSync(at(name), "utf8");
  const snapshot = () =>
    Object.fromEntries(
      readdirSync(box.root, { recursive: true })
        .filter((name) => !/^(\.postbook|bin)\b|\.git\//.test(name) && lstatSync(at(name)).isFile())
        .map((name) => [name, read(name)]),
    );
  const unmarked = (name) => read(name).replace(/^\ufeff/, "");
  return {
    box,
    at,
    write,
    read,
    snapshot,
    json: (name) => parse(unmarked(name)),
    toml: (name) => getStaticTOMLValue(parseTOML(unmarked(name))),
  };
}

test.each([
  ["plain", (text) => text],
  ["CRLF and BOM", (text) => text && `\ufeff${text.replaceAll("\n", "\r\n")}`],
])(
  "install keeps all that is the user's in %s files, is idempotent, and uninstall restores every byte",
  async (_name, save) => {
    const { box, at, read, snapshot, json, toml } = machine(LIVED_IN, save);
    const before = snapshot();
    const { stdout } = await box.cli(["install", "--yes", "--writable-root"]);
    expect(stdout).toMatch(/Waking is on.*Restart or resume.*Hooks need review/s);
    expect(stdout).not.toContain("SECRET");

    const launcher = at(".postbook/bin/postbook");
    for (const name of [".claude.json", ".gemini/settings.json", ".copilot/mcp-config.json", ".cursor/mcp.json"]) {
      expect(json(name).mcpServers.postbook).toMatchObject({ command: launcher, args: ["mcp", "--brief"] });
    }
    expect(toml(".codex/config.toml")).toMatchObject({
      mcp_servers: {
        other: { command: "other" },
        postbook: { command: launcher, default_tools_approval_mode: "approve" },
      },
      sandbox_workspace_write: { writable_roots: ["/data", box.home] },
    });
    const { hooks, permissions } = json(".claude/settings.json");
    expect(hooks.Stop.map((group) => group.hooks[0].command).slice(0, 2)).toEqual([
      "~/bin/notify-postbook hook done",
      `${launcher} hook claude-code`,
    ]);
    expect(permissions.allow).toEqual(["Bash(ls)", ...APPROVED_TOOLS.map((tool) => `mcp__postbook__${tool}`)]);
    for (const [name, comment] of [
      [".claude/settings.json", '"Bash(ls)", // harmless'],
      [".copilot/mcp-config.json", "}, // keep"],
      [".codex/config.toml", "# quick"],
    ]) {
      expect(read(name)).toContain(comment);
      expect(/(?<!\r)\n/.test(read(name))).toBe(!before[name].includes("\r"));
    }
    expect(Object.keys(snapshot()).filter((name) => name.startsWith(".pi"))).toEqual([".pi/agent/settings.json"]);

    const installed = snapshot();
    expect((await box.json(["install"])).harnesses.flatMap(({ changes }) => changes)).toEqual([]);
    expect(snapshot()).toEqual(installed);
    await box.json(["uninstall", "--yes"]);
    expect(snapshot()).toEqual(before);
  },
);

test("each profile is recorded with its folder, checked, and left as it was", async () => {
  const { box, at, read, write, snapshot } = machine({ ...LIVED_IN, "job/settings.json": "{}" });
  const before = snapshot();
  const variables = ["CLAUDE_CONFIG_DIR", "CODEX_HOME", "COPILOT_HOME", "GEMINI_CLI_HOME", "XDG_CONFIG_HOME"];
  await box.json(["install", "--yes"], { env: Object.fromEntries(variables.map((name) => [name, at("job")])) });
  await box.json(["install", "--yes"]);
  const installed = read("job/settings.json");
  expect([installed, read(".claude/settings.json")]).toEqual(
    Array(2).fill(expect.stringContaining("hook claude-code")),
  );

  write("job/settings.json", "{}");
  expect((await box.cli(["doctor"])).stdout).toContain(`In ${at("job/settings.json")}, hooks is missing`);
  await box.json(["install", "--yes"]);
  expect(read("job/settings.json")).toBe(installed);
  await box.json(["uninstall", "--all", "--yes"]);
  expect(snapshot()).toEqual(before);
});

test("the approved tools are exactly those that are offered by default", async () => {
  const { tools } = await (await sandbox().mcp()).client.listTools();
  expect(tools.map(({ name }) => name)).toEqual(APPROVED_TOOLS);
});

test("links, modes, later edits and extra keys in Postbook's own entry all survive", async () => {
  const { box, at, write, read, json, toml } = machine({ "dotfiles/gemini.json": "{}\n", ".codex/config.toml": "" });
  chmodSync(at("dotfiles/gemini.json"), 0o640);
  symlinkSync(at("dotfiles/gemini.json"), join(box.folder(".gemini"), "settings.json"));
  const { harnesses, skipped } = await box.json(["install", "--yes"]);
  expect(skipped).toEqual(["claude-code", "opencode", "copilot", "pi", "qwen", "cursor"]);
  expect(readFileSync(harnesses[1].changes[0].backup, "utf8")).toBe("{}\n");

  write(
    ".gemini/settings.json",
    read(".gemini/settings.json").replace('"trust"', '"timeout": 5, "trust"').replace("{", '{ "later": 1,'),
  );
  write(
    ".codex/config.toml",
    `${read(".codex/config.toml")}tool_timeout_sec = 900\n[hooks.state.x]\ntrusted_hash = "y"\n`,
  );
  await box.json(["install", "--yes", "--tools", "mail,board"]);
  expect(json(".gemini/settings.json").mcpServers.postbook).toMatchObject({
    timeout: 5,
    args: ["mcp", "--brief", "--tools", "mail,board"],
  });
  expect(toml(".codex/config.toml").mcp_servers.postbook).toMatchObject({
    tool_timeout_sec: 900,
    args: ["mcp", "--brief", "--tools", "mail,board"],
  });
  await box.json(["uninstall", "--yes"]);
  expect([json(".gemini/settings.json"), toml(".codex/config.toml")]).toEqual([
    { later: 1 },
    { hooks: { state: { x: { trusted_hash: "y" } } } },
  ]);
  expect([
    lstatSync(at(".gemini/settings.json")).isSymbolicLink(),
    statSync(at("dotfiles/gemini.json")).mode & 0o777,
  ]).toEqual([true, 0o640]);
});

test("nothing is written by a dry run, without a yes, or to a harness with a file that does not parse", async () => {
  const broken = {
    ".claude/settings.json": '{\n"hooks": ',
    ".codex/config.toml": "mcp_servers = { a = 1 }",
    ".gemini/settings.json": '{"hooks": []}',
  };
  const { box, snapshot } = machine({ ...broken, ".cursor/mcp.json": "{}" });
  const before = snapshot();
  expect((await box.cli(["install", "--dry-run"])).stdout).toMatch(/mcp\.json\n.*\+ +"postbook".*would be set up/s);
  expect(await box.cli(["install"])).toMatchObject({ status: 1, stderr: expect.stringContaining("--yes") });
  expect([snapshot(), existsSync(box.home)]).toEqual([before, false]);

  const { status, stdout } = await box.cli(["install", "--yes"]);
  expect([status, stdout]).toEqual([
    1,
    expect.stringMatching(
      /Cursor +set up.*settings\.json is not a JSON object.*line 2.*--print.*hooks in .* is not an object/s,
    ),
  ]);
  expect(snapshot()).toEqual({ ...before, ".cursor/mcp.json": expect.stringContaining("postbook") });
});

test("a project's set-up stays in the project, and a shared file stays until its last harness goes", async () => {
  const { box, snapshot, json } = machine({});
  const cwd = box.folder("shop/src");
  box.repository("shop");
  const run = (command, harness) => box.json([command, "--yes", "--scope", "project", "--harness", harness], { cwd });
  await run("install", "claude-code,copilot,pi");
  expect(Object.keys(snapshot()).sort()).toEqual(
    [
      ".claude/settings.local.json",
      ".github/extensions/postbook/extension.mjs",
      ".github/hooks/postbook.json",
      ".mcp.json",
      ".pi/extensions/postbook.js",
    ].map((name) => `shop/${name}`),
  );
  await run("uninstall", "copilot");
  expect(json("shop/.mcp.json").mcpServers.postbook).toBeDefined();
  await run("uninstall", "all");
  expect(snapshot()).toEqual({});
});

test("the user's own items and comments in a list outlive an install, a later edit and an uninstall", async () => {
  const roots = '[sandbox_workspace_write]\nwritable_roots = [\n  "/data", # Mine\n  # "/old",\n]\n';
  const { box, write, read, json } = machine({
    ".claude/settings.json": '{"permissions": {"allow": ["mcp__postbook__send"]}}',
    ".codex/config.toml": roots,
  });
  for (const _twice of [1, 2]) await box.json(["install", "--yes", "--writable-root"]);
  expect(read(".codex/config.toml")).toContain(roots.replace("Mine\n", `Mine\n  "${box.home}",\n`));
  write(".codex/config.toml", `# Later\n${read(".codex/config.toml")}`);
  write(".claude/settings.json", read(".claude/settings.json").replace("{", '{"later": 1,'));
  for (const _twice of [1, 2]) await box.json(["uninstall", "--yes"]);
  expect(read(".codex/config.toml")).toBe(`# Later\n${roots}`);
  expect(json(".claude/settings.json")).toEqual({ later: 1, permissions: { allow: ["mcp__postbook__send"] } });

  const withHome = roots.replace("/data", box.home);
  write(".codex/config.toml", withHome);
  for (const command of ["install", "uninstall"]) await box.json([command, "--yes", "--harness", "codex"]);
  expect(read(".codex/config.toml")).toBe(withHome);
});

test("a hard link stays one, and a link that led nowhere leads nowhere again", async () => {
  const { box, at, read, snapshot } = machine({ "dotfiles/cursor.json": "{}" });
  linkSync(at("dotfiles/cursor.json"), join(box.folder(".cursor"), "mcp.json"));
  symlinkSync("../dotfiles/gemini.json", join(box.folder(".gemini"), "settings.json"));
  const before = snapshot();
  await box.json(["install", "--yes"]);
  for (const name of ["cursor", "gemini"]) expect(read(`dotfiles/${name}.json`)).toContain("postbook");
  await box.json(["uninstall", "--yes"]);
  expect(snapshot()).toEqual(before);
  expect([statSync(at(".cursor/mcp.json")).nlink, lstatSync(at(".gemini/settings.json")).isSymbolicLink()]).toEqual([
    2,
    true,
  ]);
});

test("a file that is linked to another harness's is refused if they need different entries, and left to the other", async () => {
  const { box, at, read } = machine({ ".gemini/settings.json": "{}" });
  symlinkSync(at(".gemini/settings.json"), join(box.folder(".qwen"), "settings.json"));
  const [gemini, qwen] = (await box.json(["install", "--yes"])).harnesses;
  expect([gemini.error, qwen.error.message]).toEqual([undefined, expect.stringContaining("are one file")]);
  await box.json(["uninstall", "--yes", "--harness", "qwen"]);
  expect(await box.json(["doctor", "--fix", "--yes"])).toMatchObject({ ok: true, mended: [] });
  expect(read(".gemini/settings.json")).toContain("hook gemini");

  const manifest = JSON.parse(read(".postbook/installed.json"));
  manifest.targets.push({ harness: "qwen" });
  writeFileSync(at(".postbook/installed.json"), JSON.stringify(manifest));
  expect(await box.json(["doctor", "--fix", "--yes"])).toMatchObject({
    mended: [],
    findings: expect.arrayContaining([expect.objectContaining({ status: "fault", detail: qwen.error.message })]),
  });
});

test("harnesses that share a server entry both get the tools that were asked for last", async () => {
  const { box, json } = machine({});
  const cwd = box.repository("shop");
  await box.json(["install", "--yes", "--scope", "project", "--harness", "copilot"], { cwd });
  await box.json(["install", "--yes", "--scope", "project", "--harness", "claude-code", "--tools", "mail"], { cwd });
  expect(await box.json(["doctor", "--fix", "--yes"], { cwd })).toMatchObject({ ok: true });
  expect(json("shop/.mcp.json").mcpServers.postbook.args).toContain("mail");
});

test("uninstall --all names a project that has moved, cleans it when run there, and leaves a teammate's entry", async () => {
  const { box, at, write, snapshot } = machine({});
  const cwd = box.repository("shop");
  write(
    "shop/.cursor/mcp.json",
    JSON.stringify({ mcpServers: { postbook: { command: `/mate${box.home}/bin/postbook` } } }),
  );
  await box.json(["install", "--yes", "--scope", "project", "--harness", "claude-code"], { cwd });
  await box.json(["guard", "install"], { cwd });
  renameSync(cwd, at("store"));
  expect((await box.cli(["uninstall", "--all", "--yes"])).stdout).toMatch(/no longer there\n.*shop\n.*its new place/);
  await box.json(["uninstall", "--all", "--yes"], { cwd: box.folder("store/src") });
  expect([Object.keys(snapshot()), existsSync(at("store/.git/hooks/pre-commit"))]).toEqual([
    ["store/.cursor/mcp.json"],
    false,
  ]);
});

test("a refused uninstall speaks of what was asked", async () => {
  const { box, at } = machine({ ".cursor/mcp.json": "{}" });
  expect((await box.cli(["uninstall", "--all", "--harness", "codex"])).stderr).toMatch(
    /^(?!.*--purge).*takes no --harness/,
  );
  await box.json(["install", "--yes"]);
  // Unlike a mode, this stops root too.
  rmSync(at(".postbook/backups"), { recursive: true });
  writeFileSync(at(".postbook/backups"), "");
  expect((await box.cli(["uninstall", "--yes"])).stdout).toContain("take Postbook's entries out of it by hand");
});

test("the launcher carries the home, and outlives npx's cache, a moved Node and Postbook itself", async () => {
  const { box, at, write, read, json } = machine({});
  const modules = at(".npm/_npx/abc/node_modules");
  cpSync(dirname(POSTBOOK), join(modules, "postbook/dist"), { recursive: true });
  symlinkSync(join(POSTBOOK, "../../node_modules/better-sqlite3"), join(modules, "better-sqlite3"));
  const home = at("it's a home");
  await box.run("node", [join(modules, "postbook/dist/postbook.cjs"), "install", "--yes", "--harness", "gemini"], {
    env: { POSTBOOK_HOME: home },
  });
  rmSync(at(".npm"), { recursive: true });
  rmSync(at("bin/postbook"));
  write("it's a home/bin/postbook", read("it's a home/bin/postbook").replace(/^node=.*/m, "node=/moved/node"));

  const hook = () =>
    box.shell(json(".gemini/settings.json").hooks.SessionStart[0].hooks[0].command, {
      input: '{"hook_event_name":"SessionStart","session_id":"s"}',
    });
  expect((await hook()).stdout).toContain("You are");
  expect(existsSync(box.home)).toBe(false);
  rmSync(join(home, "app"), { recursive: true });
  expect(await hook()).toEqual({ status: 0, stdout: "", stderr: "" });
});

test("the status line runs the user's own first, and gives it back", async () => {
  const settings = '{\n  "statusLine": { "type": "command", "command": "echo \\"it\'s $(cat)\\"", "padding": 1 }\n}\n';
  const { box, read, json } = machine({ ".claude/settings.json": settings });
  for (const _twice of [1, 2]) await box.json(["statusline", "--install", "--yes"]);
  const { command, ...rest } = json(".claude/settings.json").statusLine;
  expect(rest).toEqual({ type: "command", padding: 1, refreshInterval: 5 });
  expect((await box.shell(command, { input: "mine", env: { POSTBOOK_AGENT: "bob" } })).stdout).toBe(
    "it's mine  ✉ bob\n",
  );
  await box.json(["statusline", "--uninstall", "--yes"]);
  expect(read(".claude/settings.json")).toBe(settings);
});

test("doctor names each fault with its remedy, and finds none once they are mended", async () => {
  const { box, write, read } = machine({ ".gemini/settings.json": "{}", ".codex/config.toml": "" });
  await box.json(["install", "--yes", "--no-wake"]);
  write(".gemini/settings.json", read(".gemini/settings.json").replace("AfterAgent", "Renamed"));
  write(".postbook/config.json", '{"wake.budgte": 5}');
  const faults = async () =>
    (await box.json(["doctor"])).findings
      .filter(({ status }) => status === "fault")
      .map(({ detail, remedy }) => `${detail} ${remedy}`);
  expect(await faults()).toEqual([
    expect.stringMatching(/wake\.budgte.*wake\.budget/),
    expect.stringMatching(/until you trust them: SessionStart.*Hooks need review/),
    expect.stringContaining("not on the path"),
    expect.stringMatching(/settings\.json, hooks\.AfterAgent is missing.*postbook doctor --fix/),
  ]);
  write(".postbook/config.json", "");
  await box.json(["uninstall", "--yes", "--harness", "codex"]);
  await box.json(["install", "--yes", "--harness", "gemini"]);
  expect([await faults(), (await box.cli(["doctor"])).status]).toEqual([[], 0]);
});

describeWith("tmux", ["tmux", "-V"], "at a terminal", () => {
  test("install shows the change, and writes only after a yes", async () => {
    const { box, read } = machine({ ".cursor/mcp.json": "{}" });
    const { tmux, screen } = terminal(box);
    for (const [answer, outcome] of [
      ["n", "Nothing was changed"],
      ["y", "Restart or resume"],
    ]) {
      expect(read(".cursor/mcp.json")).toBe("{}");
      tmux("send-keys", "clear; postbook install", "Enter");
      await expect.poll(screen).toMatch(/"postbook".*Make these changes\? \[y\/N\]\s*$/s);
      tmux("send-keys", answer, "Enter");
      await expect.poll(screen).toContain(outcome);
    }
    expect(read(".cursor/mcp.json")).toContain("postbook");
  });
});

test("--harness all names what it has skipped, however it is spelled", async () => {
  const { box } = machine({});
  const skippedBy = async (name) => (await box.json(["install", "--dry-run", "--harness", name])).skipped;
  expect(await skippedBy("all")).toContain("cursor");
  expect(await skippedBy("ALL")).toContain("cursor");
});

test("a purge leaves no note of a sealed address behind", async () => {
  const { box } = machine({ ".postbook/cache/sealed-kim@post.example.com.json": "{}" });
  await box.json(["uninstall", "--all", "--purge", "--yes"]);
  expect(existsSync(box.home)).toBe(false);
});

describeWith("mount namespaces", ["unshare", "-rm", "true"], "in a container", () => {
  test("a settings file that is a mount point is written in place", async () => {
    const { box, at, read } = machine({ ".gemini/settings.json": "", "outside.json": '{"theme": "dark"}' });
    const mounted = (...words) =>
      box.run("unshare", [
        ...["-rm", "sh", "-c", 'mount --bind "$0" "$1" && shift && exec "$@"'],
        ...[at("outside.json"), at(".gemini/settings.json"), process.execPath, POSTBOOK, ...words, "--yes"],
      ]);
    expect(await mounted("install")).toMatchObject({ status: 0 });
    expect(read("outside.json")).toContain("postbook");
    expect(await mounted("uninstall")).toMatchObject({ status: 0 });
    expect(read("outside.json")).toBe('{"theme": "dark"}');
  });
});

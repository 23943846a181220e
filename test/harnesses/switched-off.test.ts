import { appendFileSync, readFileSync, renameSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { installed, started } from "./installed.js";
import { mergeJson } from "./rig/config.js";
import { describeHarness } from "./rig/index.js";

/** For each harness, a switch for its hooks and one for its servers. */
const SWITCHES = {
  "claude-code": ({ at, cwd }) => {
    mergeJson(at(".claude/settings.json"), { disableAllHooks: true });
    mergeJson(at(".claude.json"), { projects: { [cwd]: { disabledMcpServers: ["postbook"] } } });
  },
  codex: ({ at }) => {
    const path = at(".codex/config.toml");
    writeFileSync(path, readFileSync(path, "utf8").replace("[mcp_servers.postbook]", "$&\nenabled = false"));
    appendFileSync(path, "\n[features]\nhooks = false\n");
  },
  copilot: ({ at }) => {
    mergeJson(at("shop/.github/copilot/settings.json"), { disableAllHooks: true });
    mergeJson(at(".copilot/settings.json"), { disabledMcpServers: ["postbook"] });
  },
  gemini: ({ at }) => {
    mergeJson(at(".gemini/settings.json"), { hooksConfig: { disabled: ["postbook"] } });
    mergeJson(at(".gemini/mcp-server-enablement.json"), { postbook: { enabled: false } });
  },
  qwen: ({ at }) => mergeJson(at(".qwen/settings.json"), { disableAllHooks: true, mcp: { excluded: ["postbook"] } }),
  opencode: ({ at }) => mergeJson(at(".config/opencode/opencode.json"), { mcp: { postbook: { enabled: false } } }),
};

for (const [name, switchOff] of Object.entries(SWITCHES)) {
  describeHarness(name, `the real ${name}, with its switches off`, () => {
    test("lacks what doctor says that it lacks", async () => {
      const { box, cwd, stage } = await installed(name);
      const harness = stage.harness(name, { cwd });
      switchOff({ cwd, at: (path) => join(box.root, path) });
      expect(await harness.run("Hello", { env: { POSTBOOK_AGENT: "bob" } })).toMatchObject({ status: 0 });
      const [request] = harness.requests;
      const lacking = [
        ...(request.includes("You are bob on Postbook") ? [] : ["hooks"]),
        ...(request.includes("board_watch") ? [] : ["tools"]),
      ];
      const { findings } = await box.json(["doctor"], { cwd });
      expect(findings.flatMap(({ detail }) => /switches Postbook's (\w+) off/.exec(detail)?.[1] ?? [])).toEqual(
        lacking,
      );
      expect(lacking).toContain("tools");
    });
  });
}

describeHarness("claude-code", "the real Claude Code, with a comment in its settings and a teammate's entry", () => {
  test("has no hooks and no tools, as doctor says", async () => {
    const { box, cwd, stage } = await installed("claude-code");
    const harness = stage.harness("claude-code", { cwd });
    appendFileSync(join(box.root, ".claude/settings.json"), "// Mine\n");
    mergeJson(join(cwd, ".mcp.json"), { mcpServers: { postbook: { command: "/home/mate/.postbook/bin/postbook" } } });
    await harness.run("Hello", { env: { POSTBOOK_AGENT: "bob" } });
    expect(harness.requests).toEqual([expect.not.stringMatching(/You are bob on Postbook|board_watch/)]);
    const { findings } = await box.json(["doctor"], { cwd });
    expect(findings.map(({ detail }) => detail).join()).toMatch(/has a comment.*\.mcp\.json.*tools off/);
  });
});

describeHarness("pi-current", "the current Pi", () => {
  test("does not load the extension in a project that is not trusted, as doctor says", async () => {
    const { box, cwd, stage } = await installed("pi-current");
    const harness = stage.harness("pi-current", { cwd, isUntrusted: true });
    await harness.run("Hello", { env: { POSTBOOK_AGENT: "bob" } });
    expect(harness.requests).toEqual([expect.not.stringContaining("Postbook")]);
    expect((await box.cli(["doctor"])).stdout).toContain("type /trust");
  });
});

describeHarness("codex", "the real Codex, whose folder is a link", () => {
  test("has hooks that doctor knows to be trusted", async () => {
    const { box, cwd, stage } = await installed("codex");
    renameSync(join(box.root, ".codex"), join(box.root, "dotfiles"));
    symlinkSync("dotfiles", join(box.root, ".codex"));
    const env = { CODEX_HOME: join(box.root, ".codex") };
    const isTrusted = async () => !(await stage.run("postbook", ["doctor"], { env })).stdout.includes("you trust");
    expect(await isTrusted()).toBe(false);
    await started(stage.harness("codex", { cwd }), { daemon: true, env });
    expect(await isTrusted()).toBe(true);
  });
});

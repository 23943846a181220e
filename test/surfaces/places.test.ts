import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { HANDOFF, refusal, sandbox } from "../support/sandbox.js";
import { claudeStandIn, hooksOf } from "../support/stand-ins.js";

async function shop() {
  const box = sandbox();
  const cwd = box.repository("shop");
  const bus = await box.bus({ agents: ["alice"], cwd });
  const worktree = (name) => {
    const path = join(cwd, ".claude/worktrees", name);
    box.git(cwd, "worktree", "add", "--quiet", "-b", name, path);
    return path;
  };
  return { box, cwd, bus, alice: bus.as("alice"), worktree };
}

test("a session follows its main agent's hooks to another worktree and back, and nothing else moves it", async () => {
  const { box, cwd, bus, worktree } = await shop();
  const [side, helpers] = [worktree("side"), worktree("helper")];
  const claude = await claudeStandIn(box, { cwd });
  await claude.hook("SessionStart");
  const server = await claude.mcp();
  let files = 0;
  const places = async () => {
    const logged = (await bus.profile({ agent: "shop" })).agent.worktree;
    const [{ id }] = (await server.call("reserve", { paths: [`${files++}.ts`] })).reservations;
    const lease = (await server.call("list_reservations")).reservations.find((each) => each.id === id);
    expect(lease.path).toMatch(/^\d+\.ts$/);
    return [...new Set([logged, lease.worktree, (await server.call("whoami")).agent.worktree])];
  };

  await claude.hook("PostToolBatch", { cwd: box.folder("shop/src") });
  await claude.hook("PreToolUse.worktree-subagent", { cwd: helpers });
  await box.json(["whoami"], { cwd: helpers, env: claude.env });
  expect(await places()).toEqual([cwd]);

  await claude.hook("PostToolBatch", { cwd: side });
  expect(await places()).toEqual([side]);
  await server.call("handoff", { to: "alice", ...HANDOFF });
  expect((await bus.log({ type: "message.sent" })).events[0].data.checkout).toMatchObject({
    worktree: side,
    branch: "side",
  });
  await claude.hook("PostToolBatch", { cwd: box.repository("shop/.claude/worktrees/side/vendored") });
  expect(await places()).toEqual([side]);

  box.git(cwd, "worktree", "remove", "--force", side);
  await claude.hook("PostToolBatch");
  expect(await places()).toEqual([cwd]);
});

test("a Codex command that runs in another worktree moves nothing", async () => {
  const { box, cwd, bus, worktree } = await shop();
  const codex = hooksOf(box, "codex", { cwd });
  await codex.hook("PreToolUse");
  await codex.hook("PreToolUse", { cwd: worktree("side") });
  expect((await bus.profile({ agent: "shop" })).agent.worktree).toBe(cwd);
});

test.each(["~", "/"])("a server that is started in %s finds its project, or refuses a relative path", async (start) => {
  const { box, cwd, alice } = await shop();
  const from = start === "/" ? "/" : box.root;
  await alice.reserve({ paths: ["src/a.ts"] });
  const reserving = async (server, path = "src/a.ts") =>
    (await refusal(server.call("reserve", { paths: [path] }))).code;
  const rootsOf =
    (...folders) =>
    () =>
      folders.map((folder) => ({ uri: pathToFileURL(folder).href }));

  for (const options of [
    { roots: rootsOf(cwd) },
    { roots: rootsOf(cwd), env: { POSTBOOK_AGENT: "named" } },
    { name: "cursor-vscode", env: { POSTBOOK_PROJECT: cwd } },
  ]) {
    const server = await box.mcp({ cwd: from, ...options });
    expect([await reserving(server), (await server.call("whoami")).agent.repo]).toEqual(["reserved", "shop"]);
  }
  for (const options of [
    {},
    { roots: rootsOf(box.repository("api"), cwd) },
    { env: { POSTBOOK_PROJECT: "{unfilled}" } },
  ]) {
    const server = await box.mcp({ cwd: from, ...options });
    expect([await reserving(server), await reserving(server, join(cwd, "src/a.ts"))]).toEqual([
      "invalid_input",
      "reserved",
    ]);
  }
});

test("a server follows its client's roots when they change, and stays out of a project that has opted out", async () => {
  const { box, cwd } = await shop();
  let project = cwd;
  const server = await box.mcp({ roots: () => [{ uri: pathToFileURL(project).href }] });
  const repo = async () => (await server.call("whoami")).agent.repo;
  expect(await repo()).toBe("shop");
  project = box.repository("my api");
  await server.client.sendRootsListChanged();
  await expect.poll(repo).toBe("my-api");
  writeFileSync(join(project, ".postbook-disable"), "");
  expect((await refusal(repo())).message).toContain("switched off");
});

test("a field that Gemini CLI adds to every tool is passed over, and any other is still refused", async () => {
  const server = await sandbox().mcp({ name: "gemini-cli-mcp-client" });
  expect(await server.call("inbox", { wait_for_previous: true })).toMatchObject({ unread: 0 });
  expect((await refusal(server.call("inbox", { wait_for_next: true }))).code).toBe("invalid_input");
});

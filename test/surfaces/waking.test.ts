import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { LIBRARY, refusal, sandbox } from "../support/sandbox.js";
import { serve } from "../support/server.js";
import { claudeStandIn, codexCommand, hooksOf, payload, wakeEvents } from "../support/stand-ins.js";

async function shop() {
  const box = sandbox();
  const cwd = box.repository("shop");
  const bus = await box.bus({ agents: ["alice"], cwd });
  const session = async () => (await bus.listSessions()).sessions[0];
  const mail = () => bus.as("alice").send({ to: "shop", body: "SECRET" });
  return { box, cwd, bus, session, mail };
}

async function idleClaude(box, cwd, session) {
  const claude = await claudeStandIn(box, { cwd });
  await claude.hook("SessionStart");
  await claude.mcp();
  await expect.poll(session).toMatchObject({ waker: "socket" });
  return claude;
}

test("50 messages in a burst cost one turn, through Claude Code's socket", async () => {
  const { box, cwd, bus, session, mail } = await shop();
  const claude = await idleClaude(box, cwd, session);
  const sent = await Promise.all(Array.from({ length: 50 }, mail));
  expect(sent[0].recipients[0].delivery).toBe("waking");
  await expect.poll(() => wakeEvents(bus)).toContain("delivered");
  expect([await claude.hook("UserPromptSubmit"), await claude.hook("Stop")]).toEqual([undefined, undefined]);
  expect(await session()).toMatchObject({ owed_seq: null });
  await expect
    .poll(() => claude.received)
    .toEqual([
      [
        { type: "auth", token: "token" },
        {
          type: "user",
          message: { role: "user", content: expect.stringMatching(/^Postbook: 50 unread messages from alice\./) },
        },
      ],
    ]);

  await box.json(["wake", "now", "shop"]);
  await expect.poll(() => claude.received).toHaveLength(2);
});

test("Claude Code's own refusal is respected, and a session without hooks starts opted out", async () => {
  const { box, cwd, bus, session, mail } = await shop();
  const claude = await claudeStandIn(box, { cwd });
  await (await claude.mcp()).call("whoami");
  expect((await mail()).recipients[0].delivery).toBe("waiting");
  await expect.poll(session).toMatchObject({ participation: "off", deferred: "disabled" });
  expect((await refusal(box.json(["wake", "now", "shop"]))).code).toBe("forbidden");

  mkdirSync(join(box.root, ".claude"));
  writeFileSync(join(box.root, ".claude/settings.json"), '{"crossSessionInbound": "refuse"}');
  await box.json(["wake", "enable", "shop", "--reason", "Overnight run"]);
  await expect.poll(session).toMatchObject({ deferred: "harness_refuses" });
  expect(claude.received).toEqual([]);
  expect((await box.cli(["wake", "log"])).stdout).toMatch(/shop: native \(Overnight run\).*harness refuses/s);
  writeFileSync(join(box.root, ".claude/settings.json"), "{}");
  await expect.poll(() => wakeEvents(bus)).toContain("delivered");
});

test("with no socket a background hook wakes, and each stop's copy replaces the last", async () => {
  const { box, cwd, session, mail } = await shop();
  const claude = hooksOf(box, "claude-code", { cwd });
  await claude.hook("SessionStart");
  const rewake = () =>
    box.cli(["hook", "claude-code", "rewake"], { cwd, input: payload("claude-code", "Stop", { cwd, id: claude.id }) });
  const older = rewake();
  await expect.poll(session).toMatchObject({ waker: "rewake" });
  const newer = rewake();
  expect(await older).toEqual({ status: 0, stdout: "", stderr: "" });
  await mail();
  expect(await newer).toMatchObject({ status: 2, stderr: expect.stringContaining("1 unread message from alice") });
});

test("a waker that is killed between lease and delivery loses no wake, and ends with its session", async () => {
  const { box, cwd, bus, mail } = await shop();
  const [killed, pid] = [join(box.root, "killed"), join(box.root, "waker-pid")];
  const calls = codexCommand(box, `echo $PPID > '${pid}'; [ -e '${killed}' ] || { touch '${killed}'; kill -9 $PPID; }`);
  const codex = hooksOf(box, "codex", { cwd });
  await codex.hook("SessionStart");
  await codex.hook("Stop");
  await mail();
  await expect.poll(() => wakeEvents(bus), { timeout: 90_000 }).toEqual(["leased", "failed", "leased", "delivered"]);
  expect(calls()).toEqual(
    Array(2).fill(expect.stringContaining(`queue --thread ${codex.id} --message Postbook: 1 unread`)),
  );

  await codex.hook("SessionEnd");
  await expect
    .poll(async () => (await box.run("ps", ["-o", "stat=", "-p", readFileSync(pid, "utf8").trim()])).stdout)
    .toMatch(/^(Z|$)/);
});

test("watch runs a command for each change, at least once, from a cursor that survives a kill", async () => {
  const { box, bus } = await shop();
  const [seen, ready] = [join(box.root, "seen"), join(box.root, "ready")];
  const watch = () =>
    box.start("postbook", ["watch", "board", "--cursor", "mine", "--exec", `cat >> '${seen}'; test -e '${ready}'`]);
  const keys = () =>
    existsSync(seen)
      ? readFileSync(seen, "utf8")
          .trim()
          .split("\n")
          .map((line) => JSON.parse(line).data.key)
      : [];
  const write = (key) => bus.as("alice").boardWrite({ key, value: "$(touch owned)" });

  await write("before");
  const first = watch();
  await expect.poll(() => existsSync(join(box.home, "cursors/mine"))).toBe(true);
  await write("one");
  await expect.poll(keys).toEqual(["one", "one"]);
  first.kill("SIGKILL");
  await write("two");
  writeFileSync(ready, "");
  watch();
  await expect.poll(() => keys().slice(-2)).toEqual(["one", "two"]);
  expect(existsSync(join(box.root, "owned"))).toBe(false);
});

const SET_WAKING = {
  "HTTP, as the dashboard does": async (box, input) => {
    box.server ??= await serve(box);
    await box.server.call(box.server.key, "POST /set-waking", input);
  },
  "the library": async (box, input) => {
    const script = `const bus = await (await import("${LIBRARY}")).open();
      await bus.as("director").setWaking(${JSON.stringify(input)});
      await bus.close();`;
    expect(await box.run(process.execPath, ["--input-type=module", "-e", script])).toMatchObject({ status: 0 });
  },
  "the CLI": (box, { enabled }) =>
    box.json(enabled ? ["wake", "enable", "shop", "--tmux"] : ["wake", "disable", "shop"]),
};

test.each(Object.keys(SET_WAKING))("allowing tmux through %s starts the waker, also a second time", async (surface) => {
  const { box, cwd, session } = await shop();
  const pane = { TMUX: `${join(box.root, "tmux")},1,0`, TMUX_PANE: "%0" };
  await hooksOf(box, "gemini", { cwd, env: pane }).hook("SessionStart");
  for (const _time of [1, 2]) {
    await SET_WAKING[surface](box, { agent: "shop", enabled: true, tmux: true });
    await expect.poll(session, { timeout: 10_000 }).toMatchObject({ waker: "tmux" });
    await SET_WAKING[surface](box, { agent: "shop", enabled: false });
    await expect.poll(session).toMatchObject({ waker: null });
  }
});

import { existsSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { wakeEvents } from "../support/stand-ins.js";
import { answering, installed, started } from "./installed.js";
import { mergeJson } from "./rig/config.js";
import { describeHarness } from "./rig/index.js";

describeHarness(["claude-code", "codex"], "the real Claude Code and Codex, in two repositories", () => {
  test("hold ten rounds of question and answer, with no key pressed and no retry", { timeout: 240_000 }, async () => {
    const { box, cwd, stage, bus, untilWakeable } = await installed("claude-code", "codex");
    const [claude, codex] = [
      stage.harness("claude-code", { cwd }),
      stage.harness("codex", { cwd: box.repository("api") }),
    ];
    const trust = async () => (await stage.run("postbook", ["doctor"])).stdout.includes("until you trust them");
    expect(await trust()).toBe(true);
    await started(codex, { daemon: true });
    await untilWakeable("api");
    expect(await trust()).toBe(false);

    for (let round = 1; round <= 10; round++) {
      codex.script(...answering(`Port ${8000 + round}`));
      claude.script(
        { tool: "request", input: { to: ["api"], topic: `Which port is number ${round}?` } },
        { text: "I have asked" },
        { tool: "inbox", input: {} },
      );
    }
    claude.script({ text: "That is all ten" });
    const tui = await claude.open();
    await tui.prompt("Ask api for its ten ports");
    await expect.poll(tui.screen, { timeout: 180_000 }).toContain("That is all ten");
    for (let round = 1; round <= 10; round++) {
      expect(claude.requests[3 * round]).toContain(`Port ${8000 + round}`);
      expect(codex.requests.at(-1)).toContain(`Which port is number ${round}?`);
    }
    const { events } = await bus.log({ type: "wake", limit: 1000 });
    expect(events.filter(({ type, data }) => type === "wake.failed" || data.attempt > 1)).toEqual([]);
  });
});

describeHarness("claude-code", "the real Claude Code", () => {
  test("is woken by a background hook if its server has no socket: before a prompt, again, and after an error", async () => {
    const { box, cwd, stage, bus, alice, session } = await installed("claude-code");
    mergeJson(join(box.root, ".claude.json"), {
      mcpServers: { postbook: { env: { CLAUDE_CODE_MESSAGING_SOCKET: "" } } },
    });
    const harness = stage.harness("claude-code", { cwd });
    await harness.open();
    for (const round of [1, 2, 3]) {
      await expect.poll(() => session("shop")).toMatchObject({ activity: "idle", waker: "rewake" });
      harness.script(...(round === 3 ? [{ status: 500, message: "Overloaded" }] : []), ...answering("Yes"));
      const { id, recipients } = await alice.request({ to: "shop", topic: `Round ${round}?` });
      expect(recipients[0].delivery).toBe("waking");
      expect((await alice.wait({ request: id, timeout_s: 60 })).request.status).toBe("answered");
    }
    expect((await bus.listSessions()).sessions).toHaveLength(1);
  });

  test("holds messages when a user's setting says so, whatever the project's says, and the sender is told", async () => {
    const { box, cwd, stage, alice, session } = await installed("claude-code");
    mergeJson(join(box.root, ".claude/settings.json"), { crossSessionInbound: "hold" });
    mergeJson(join(cwd, ".claude/settings.json"), { crossSessionInbound: "accept" });
    const harness = stage.harness("claude-code", { cwd });
    await harness.open();
    await expect.poll(() => session("shop")).toMatchObject({ waker: "socket" });
    expect((await alice.send({ to: "shop", body: "Hello" })).recipients).toMatchObject([
      { delivery: "waiting", obstacle: "harness_refuses" },
    ]);
    expect((await stage.run("postbook", ["doctor"])).stdout).toContain("crossSessionInbound");
    mergeJson(join(box.root, ".claude/settings.json"), { crossSessionInbound: "accept" });
    await expect.poll(() => harness.requests[0]).toContain("1 unread message from alice");
  });
});

const OPTIONS = { copilot: { args: ["--experimental"] } };

for (const name of ["claude-code", "codex", "opencode", "pi", "copilot"]) {
  describeHarness(name, `the real ${name}, idle`, () => {
    test("answers a request unaided and leaves a draft alone; a burst costs one turn; /clear keeps the agent", async () => {
      const { box, cwd, stage, bus, alice, session, untilWakeable, untilCleared } = await installed(name);
      const harness = stage.harness(name, { cwd });
      const tui = await started(harness, OPTIONS[name]);
      await untilWakeable("shop");
      tui.draft("half typed");
      await expect.poll(tui.screen).toContain("half typed");

      harness.script(...answering("Yes"));
      const { id } = await alice.request({ to: "shop", topic: "Are you there?" });
      expect((await alice.wait({ request: id, timeout_s: 60 })).request.status).toBe("answered");
      await expect.poll(() => harness.requests).toHaveLength(4);
      await untilWakeable("shop");

      await Promise.all(Array.from({ length: 50 }, (_, n) => alice.send({ to: "shop", body: `Note ${n}` })));
      await expect.poll(() => session("shop")).toMatchObject({ owed_seq: null, activity: "idle" });
      expect(harness.requests.slice(4)).toEqual([expect.stringContaining("Postbook: 50 unread messages from alice")]);
      expect((await wakeEvents(bus)).filter((type) => type === "leased")).toHaveLength(2);
      expect([tui.screen(), harness.requests.at(-1)]).toEqual([
        expect.stringContaining("half typed"),
        expect.not.stringContaining("half typed"),
      ]);

      tui.press("C-u");
      await tui.prompt(name === "opencode" || name === "pi" ? "/new" : "/clear");
      await expect.poll(tui.screen).not.toContain("Answered");
      await untilCleared(name);
      await tui.prompt("Afresh");
      await expect.poll(() => harness.requests.at(-1)).toMatch(/^(?!.*Are you there).*You are shop on Postbook/s);
      expect(existsSync(join(box.home, "faults.jsonl"))).toBe(false);
    });

    test("is not woken after Esc", async () => {
      const { cwd, stage, bus, alice, session } = await installed(name);
      const harness = stage.harness(name, { cwd });
      harness.script(() => new Promise(() => {}));
      const tui = await started(harness, OPTIONS[name]);
      const WORKING = /esc (again )?(to )?interrupt|Working/i;
      await expect.poll(tui.screen).toMatch(WORKING);
      for (let presses = name === "opencode" || name === "copilot" ? 2 : 1; presses > 0; presses--) {
        tui.press("Escape");
        await sleep(250);
      }
      await expect.poll(tui.screen).not.toMatch(WORKING);
      await alice.send({ to: "shop", body: "Go on" });
      await sleep(3000);
      expect(await session("shop")).toMatchObject({ owed_seq: expect.any(Number), waker: expect.any(String) });
      expect([harness.requests.length, await wakeEvents(bus)]).toEqual([1, expect.not.arrayContaining(["leased"])]);
      await expect.poll(() => session("shop")).toMatchObject({ activity: "interrupted" });
      // Codex holds its queue after an Esc.
      if (name === "codex") return;
      await bus.wakeNow({ agent: "shop" });
      await expect.poll(() => harness.requests).toHaveLength(2);
    });
  });
}

for (const [name, args] of [
  ["claude-code", []],
  ["codex", ["-s", "read-only", "-a", "on-request"]],
]) {
  describeHarness(name, `the real ${name}, at a permission dialog`, () => {
    test("shows as asking, keeps its dialog, and hears of the mail once that is answered", async () => {
      const { cwd, stage, alice, session } = await installed(name);
      const harness = stage.harness(name, { cwd });
      harness.script({ write: join(cwd, "new.txt"), content: "Text\n" });
      const tui = await started(harness, { args });
      await expect.poll(tui.screen).toMatch(/1\. Yes/);
      await expect.poll(() => session("shop")).toMatchObject({ activity: "asking" });

      await alice.send({ to: "shop", body: "Hurry", priority: 1 });
      await sleep(4500);
      expect([tui.screen(), existsSync(join(cwd, "new.txt"))]).toEqual([expect.stringMatching(/1\. Yes/), false]);
      expect(await session("shop")).toMatchObject({ activity: "asking" });
      tui.press("Enter");
      await expect.poll(() => harness.requests[1]).toContain("1 urgent");
    });
  });
}

for (const name of ["gemini", "claude-code", "copilot"]) {
  describeHarness(name, `the real ${name}, woken by keystrokes`, () => {
    test("only once the director allows it, and never into a draft", async () => {
      const { box, cwd, stage, bus, alice, session } = await installed(name);
      await box.json(["install", "--yes", "--harness", name, "--no-wake"]);
      const harness = stage.harness(name, { cwd });
      const tui = await started(harness);
      await expect.poll(() => session("shop")).toMatchObject({ activity: "idle", participation: "turn_end" });
      tui.draft("half typed");
      await expect.poll(tui.screen).toContain("half typed");
      expect((await alice.send({ to: "shop", body: "SECRET" })).recipients).toMatchObject([{ obstacle: "disabled" }]);
      // Otherwise Claude Code's own socket may wake it before the keys' waker has taken over.
      await bus.pauseWaking({ paused: true });
      expect(await stage.run("postbook", ["wake", "enable", "shop", "--tmux"])).toMatchObject({ status: 0 });
      await expect.poll(() => session("shop")).toMatchObject({ waker: "tmux" });
      await bus.pauseWaking({ paused: false });
      await expect.poll(() => session("shop")).toMatchObject({ waker: "tmux", deferred: "input_not_empty" });

      tui.press("C-u");
      await expect.poll(() => harness.requests).toHaveLength(2);
      expect(harness.requests[1]).toContain("Postbook: check your inbox.");
      expect(harness.requests[1]).not.toMatch(/half typed|SECRET/);
    });
  });
}

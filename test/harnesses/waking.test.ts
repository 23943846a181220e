import { existsSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { wakeEvents } from "../support/stand-ins.js";
import { installed } from "./installed.js";
import { describeHarness } from "./rig/index.js";

/** A model that reads its inbox, and answers the request that it finds there. */
const answering = (body) => [
  { tool: "inbox", input: {} },
  (request) => ({ tool: "reply", input: { id: [...request.matchAll(/messages\W+id\W+(\w{26})/g)].at(-1)[1], body } }),
  { text: "Answered" },
];

async function started(harness, options) {
  const tui = await harness.open(options);
  await tui.prompt("Hello");
  await expect.poll(() => harness.requests).toHaveLength(1);
  return tui;
}

describeHarness(["claude-code", "codex"], "the real Claude Code and Codex, in two repositories", () => {
  test("one asks the other, and the answer comes back with no further keystroke", async () => {
    const { box, cwd, stage, untilWakeable } = await installed("claude-code", "codex");
    const [claude, codex] = [
      stage.harness("claude-code", { cwd }),
      stage.harness("codex", { cwd: box.repository("api") }),
    ];
    const trust = async () => (await stage.run("postbook", ["doctor"])).stdout.includes("until you trust them");
    expect(await trust()).toBe(true);
    await started(codex, { daemon: true });
    await untilWakeable("api");
    expect(await trust()).toBe(false);

    codex.script(...answering("Port 8080"));
    claude.script(
      { tool: "request", input: { to: ["api"], topic: "Which port?" } },
      { text: "I have asked" },
      { tool: "inbox", input: {} },
      { text: "It is 8080" },
    );
    const tui = await claude.open();
    await tui.prompt("Ask api which port it uses");
    await expect.poll(tui.screen, { timeout: 60_000 }).toContain("It is 8080");
    expect(claude.requests[1]).toMatch(/delivery\W+waking/);
    expect(claude.requests[3]).toContain("Port 8080");
  });
});

const OPTIONS = { copilot: { args: ["--experimental"] } };

for (const name of ["claude-code", "codex", "opencode", "pi", "copilot"]) {
  describeHarness(name, `the real ${name}, idle`, () => {
    test("answers a request unaided and leaves a draft alone; a burst costs one turn; /clear keeps the agent", async () => {
      const { box, cwd, stage, bus, alice, session, untilWakeable } = await installed(name);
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
      if (name === "copilot") return;
      // Copilot reports no Esc, and Codex holds its queue after one.
      await expect.poll(() => session("shop")).toMatchObject({ activity: "interrupted" });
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
      const { box, cwd, stage, alice, session } = await installed(name);
      await box.json(["install", "--yes", "--harness", name, "--no-wake"]);
      const harness = stage.harness(name, { cwd });
      const tui = await started(harness);
      await expect.poll(() => session("shop")).toMatchObject({ activity: "idle", participation: "turn_end" });
      tui.draft("half typed");
      await expect.poll(tui.screen).toContain("half typed");
      await alice.send({ to: "shop", body: "SECRET" });
      expect(await stage.run("postbook", ["wake", "enable", "shop", "--tmux"])).toMatchObject({ status: 0 });
      await expect.poll(() => session("shop")).toMatchObject({ waker: "tmux", deferred: "input_not_empty" });

      tui.press("C-u");
      await expect.poll(() => harness.requests).toHaveLength(2);
      expect(harness.requests[1]).toContain("Postbook: check your inbox.");
      expect(harness.requests[1]).not.toMatch(/half typed|SECRET/);
    });
  });
}

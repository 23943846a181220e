import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { installed, started } from "./installed.js";
import { describeHarness } from "./rig/index.js";

/** planner is running, and tester has been quit in the same folder. */
async function plannerAfterTester(name, options) {
  const stage = await installed(name);
  const { cwd, bus, untilWakeable } = stage;
  const open = async (agent) => {
    const harness = stage.stage.harness(name, { cwd });
    harness.script({ tool: "whoami", input: { name: agent } });
    const tui = await started(harness, options, 2);
    await untilWakeable(agent);
    const { events } = await bus.log({ type: "session", agent, limit: 1000 });
    return { harness, tui, conversation: events.findLast(({ data }) => data.conversation).data.conversation };
  };
  const [tester, planner] = [await open("tester"), await open("planner")];
  await tester.tui.prompt(name === "codex" ? "/quit" : "/exit");
  await expect.poll(() => stage.session("tester")).toBeUndefined();
  return { ...stage, ...planner, testers: tester.conversation };
}

describeHarness("codex", "the real codex", () => {
  test("without its daemon, keeps its agent through /new", async () => {
    const { harness, tui, bus } = await plannerAfterTester("codex");
    await tui.prompt("/new");
    await sleep(1500);
    if (/Where should/.test(tui.screen())) tui.press("Enter");
    await sleep(2500);
    await tui.prompt("Afresh");
    await expect.poll(() => harness.requests.at(-1)).toContain("Afresh");
    expect(harness.requests.at(-1)).toContain("You are planner on Postbook");
    expect((await bus.listSessions()).sessions).toMatchObject([{ agent: "planner" }]);
  });

  test("is woken only in the conversation that its terminal shows, and a blank one is told of its guess", async () => {
    const { stage, cwd, harness, tui, alice, session, conversation, testers } = await plannerAfterTester("codex", {
      daemon: true,
    });
    await sleep(1500);
    await tui.prompt(`/resume ${testers}`);
    await expect.poll(() => session("planner")).toMatchObject({ obstacle: "no_terminal" });
    expect((await alice.send({ to: "planner", body: "Unseen?" })).recipients[0].obstacle).toBe("no_terminal");
    await sleep(2000);
    expect(harness.requests).toHaveLength(2);
    await tui.prompt(`/resume ${conversation}`);
    await sleep(3000);
    await tui.prompt("I am back");
    await expect.poll(() => harness.requests[2] ?? "").toMatch(/You are planner.*1 unread message from alice/s);

    const blank = stage.harness("codex", { cwd });
    await started(blank, { daemon: true });
    expect(blank.requests[0]).toMatch(/You are tester.*inherited this name/s);
  });
});

describeHarness("claude-code", "the real claude-code", () => {
  test("with one conversation open twice, shows a conflict, and wakes the one that stays", async () => {
    const { stage, cwd, tui, bus, alice, conversation, untilWakeable } = await plannerAfterTester("claude-code");
    const second = stage.harness("claude-code", { cwd });
    await started(second, { args: ["--resume", conversation] });
    expect(second.requests[0]).toContain("Another running session is also planner");
    expect((await bus.overview()).needs).toContainEqual(expect.objectContaining({ kind: "conflict" }));
    await tui.prompt("/exit");
    await expect.poll(async () => (await bus.listSessions()).sessions).toHaveLength(1);
    await untilWakeable("planner");
    await alice.send({ to: "planner", body: "Still there?" });
    await expect.poll(() => second.requests[1]).toContain("1 unread message from alice");
  });

  test("with a dialog open, is not said to be waking, and is woken once when that closes", async () => {
    const { stage, cwd, alice, session, untilWakeable } = await installed("claude-code");
    const harness = stage.harness("claude-code", { cwd });
    const tui = await started(harness);
    await untilWakeable("shop");
    await tui.prompt("/model");
    await expect.poll(() => session("shop")).toMatchObject({ obstacle: "input_not_empty" });
    expect((await alice.send({ to: "shop", body: "Hello" })).recipients[0].delivery).toBe("waiting");
    await sleep(1500);
    tui.press("Escape");
    await expect.poll(() => harness.requests[1]?.match(/1 unread message from alice/g)).toHaveLength(1);
  });
});

import { join } from "node:path";
import { expect, test } from "vitest";
import { LIMITS } from "../../src/limits.js";
import { repositoryIn } from "../support/checkout.js";
import { sandbox } from "../support/sandbox.js";
import { claudeStandIn } from "../support/stand-ins.js";

async function offered() {
  const box = sandbox();
  const shop = repositoryIn(box);
  const bus = await box.bus({ agents: ["lead"], cwd: shop.root });
  const lead = bus.as("lead", { cwd: shop.root });
  async function start(name, id = undefined) {
    const session = await claudeStandIn(box, { cwd: shop.root, id, env: { POSTBOOK_AGENT: name } });
    const started = await session.hook(id ? "SessionStart.resume" : "SessionStart");
    return Object.assign(session, { briefing: started.hookSpecificOutput.additionalContext });
  }
  const { id } = await lead.handoff({ to: "repo:.", objective: "Port it", any: true });
  const holders = async () => (await bus.listWork()).work.map(({ status, to }) => `${status} ${to}`);
  return { box, shop, bus, lead, start, id, holders };
}

test("a dead taker's work goes to the next with its changes, and when it comes back it is told first", async () => {
  const { shop, bus, lead, start, id } = await offered();
  const [ann, ben] = [await start("ann"), await start("ben")];
  await ann.shell("take");
  const call = { tool_name: "Write", tool_input: { file_path: join(shop.root, "half.txt") } };
  await ann.hook("PreToolUse", call);
  shop.write("half.txt", "Half done\n");
  await ann.hook("PostToolBatch", { tool_calls: [call] });
  await ann.shell("reply", id, "The parser is done");
  await ann.kill();

  expect((await ben.shell("take")).taken).toMatchObject({
    id,
    left_behind: { agent: "ann", cause: "died", files: ["half.txt"], last_message: "The parser is done" },
  });
  expect((await ben.shell("changes")).changes).toMatchObject([{ path: "half.txt", agent: "ben" }]);
  expect([(await bus.overview()).needs, (await lead.inbox()).messages.length]).toEqual([[], 1]);
  const back = await start("ann", ann.id);
  expect(back.briefing.split("\n")[1]).toMatch(/has passed to ben.*Do not go on/);
  await expect(back.shell("reply", id, "All done", "--outcome", "done")).rejects.toThrow("passed to ben");
});

test("a taker that is resumed regains what nobody has taken, and a second death is a need", async () => {
  const { bus, start, id, holders } = await offered();
  let ann = await start("ann");
  await ann.shell("take");
  for (const needs of [[], [{ kind: "orphaned", id, text: expect.stringContaining("died twice") }]]) {
    await start(`idle${needs.length}`);
    await ann.kill();
    expect(await holders()).toEqual(["offered repo:shop"]);
    expect((await bus.overview()).needs).toMatchObject(needs);
    ann = await start("ann", ann.id);
    expect([ann.briefing.includes(id.slice(-8)), await holders()]).toEqual([true, ["accepted ann"]]);
  }
});

test("work shows a tree, and the largest work with the largest answers fits a tool's result", async () => {
  const { box, shop, bus, lead, id } = await offered();
  await bus.register("ann", { cwd: shop.root });
  const ann = bus.as("ann");
  const second = await lead.request({ to: "ann", topic: "Review it", after: [id] });
  expect((await box.cli(["work"])).stdout).toMatch(
    /^\w{8} {2}Port it\n {2}lead's handoff · on offer to repo:shop .*\n {2}└ \w{8} {2}Review it\n +lead's request · waiting, for ann .* · after \w{8}\n$/,
  );
  await lead.send({ to: "ann", type: "cancel", reply_to: second.id, body: "No" });

  const after = [];
  for (let piece = 0; piece < LIMITS.prerequisites; piece++) {
    after.push((await lead.request({ to: "ann", topic: "Part" })).id);
    await ann.reply({ id: after.at(-1), body: '"'.repeat(piece === 0 ? LIMITS.bodyBytes : 2000) });
  }
  const last = await lead.request({ to: "ann", topic: "x".repeat(LIMITS.bodyBytes - 100), after, any: true });
  const { call } = await box.mcp({ cwd: shop.root, args: ["--brief"], env: { POSTBOOK_AGENT: "ann" } });
  const result = await call("take", { id: last.id });
  expect(JSON.stringify(result).length).toBeLessThanOrEqual(LIMITS.mcpResultCharacters);
  const { answers, answers_omitted, truncated } = result.taken;
  expect([truncated, answers[0].truncated, answers.length + answers_omitted]).toEqual([true, true, 100]);
  expect((await call("read", { id: last.id })).messages[0].body.length).toBeGreaterThan(10_000);
});

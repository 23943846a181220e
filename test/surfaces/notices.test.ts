import { expect, test } from "vitest";
import { checkout } from "../support/checkout.js";
import { HANDOFF, refusal, sandbox } from "../support/sandbox.js";
import { claudeStandIn, hooksOf } from "../support/stand-ins.js";

const stop = async (agent) => (await agent.hook("turn_end", "idle")).continue_with;

test("the briefing says who is here and what they hold, in none of their words", async () => {
  const { alice, start, main } = await checkout(["alice"]);
  expect(alice.briefing).toContain("No other agent is in this repository now.");
  await alice.reserve({ paths: ["src", "a.txt"], reason: "SECRET" });
  await alice.setStatus({ status: "working", task: "SECRET" });
  await start("carol", main.worktree("side"));
  const { briefing } = await start("bob");
  expect(briefing).toContain('alice (pi; holds "a.txt", "src"), carol (pi; in another worktree)');
  expect(briefing).not.toMatch(/SECRET|whoami|list_agents/);

  await alice.reserve({ paths: Array.from({ length: 100 }, (_, number) => `${"long/".repeat(90)}${number}`) });
  const crowded = (await start("dave")).briefing;
  expect([crowded.match(/"[^"]{1,100}"/g).length, crowded.includes("and 97 more")]).toEqual([5, true]);
});

test("a notice asks for an answer only where one is wanted, and a quiet note starts no turn", async () => {
  const { alice, bob } = await checkout(["alice", "bob"]);
  const sent = await alice.send({ to: "bob", body: "SECRET", quiet: true });
  expect([sent.recipients[0].delivery, await stop(bob)]).toEqual(["waiting", undefined]);
  expect(await bob.told()).toMatch(/^Postbook: 1 unread message from alice\. Read with Postbook's inbox tool\. /);
  expect(await bob.told()).toBeUndefined();
  await alice.request({ to: "bob", topic: "SECRET" });
  expect(await bob.told()).toContain("answer with reply");
});

test("a holder hears once that someone is queued, and the grant needs no call, each time", async () => {
  const { alice, bob } = await checkout(["alice", "bob"]);
  for (const _ of [1, 2]) {
    await alice.reserve({ paths: ["src"] });
    await bob.reserve({ paths: ["src/c.txt"], queue: true, reason: "SECRET" });
    expect(await alice.told()).toMatch(/^Postbook: bob is queued behind you for "src\/c.txt"\. Release/);
    expect([await alice.told(), await bob.told(), (await alice.unread()).unread]).toEqual([undefined, undefined, 0]);
    await alice.release();
    expect(await bob.told()).toBe('Postbook: it is your turn: you now hold "src/c.txt".');
    expect([await bob.told(), await stop(bob), (await bob.unread()).unread]).toEqual([undefined, undefined, 0]);
    await bob.release();
  }
});

test("a wake gives a grant with no path, and the next hook adds the paths and the commits", async () => {
  const { alice, bob, main } = await checkout(["alice", "bob"]);
  await alice.reserve({ paths: ["a.txt"] });
  await bob.reserve({ paths: ["a.txt"], queue: true });
  await alice.run("echo hers > a.txt && git commit -qam SECRET");
  await alice.release();
  expect(await stop(bob)).toMatch(/^Postbook: it is your turn: you now hold the files that you queued for\. \(Notice/);
  const id = main.git("rev-parse", "--short", "HEAD").trim();
  expect(await bob.told()).toBe(
    `Postbook: it is your turn: you now hold "a.txt".\n1 commit changed them meanwhile: ${id}. Your branch has that; read the files again.`,
  );
  expect((await bob.inbox({ peek: true })).messages[0].body).toContain("SECRET");
  expect([await bob.told(), (await bob.unread()).unread]).toEqual([undefined, 0]);
});

test("an agent has one state, and with no task its work or its reason stands in", async () => {
  const { alice, bob, carol } = await checkout(["alice", "bob", "carol"]);
  const bobAs = async (viewer) => (await viewer.listAgents()).agents.find(({ name }) => name === "bob");
  await bob.told();
  expect(await bobAs(alice)).toMatchObject({ status: "working", activity: "busy", task: null });
  await alice.handoff({ to: "bob", ...HANDOFF });
  expect([(await bobAs(alice)).task, (await bobAs(carol)).task]).toEqual([HANDOFF.objective, "a handoff from alice"]);
  await bob.reserve({ paths: ["src"], reason: "The client" });
  expect((await bobAs(carol)).task).toBe("The client");
  await bob.setStatus({ status: "working", task: "Published" });
  await bob.inbox();
  await stop(bob);
  await stop(bob);
  expect(await bobAs(carol)).toMatchObject({ status: "idle", activity: "idle", task: "Published" });
});

test("a harness's name reaches its one agent in the repository, and otherwise says who is there", async () => {
  const box = sandbox();
  const [cwd, other] = [box.repository("shop"), box.repository("other")];
  const claude = async (name, folder) => {
    const session = await claudeStandIn(box, { cwd: folder, env: { POSTBOOK_AGENT: name } });
    await session.hook("SessionStart");
    return session;
  };
  const [lead] = [await claude("lead", cwd), await claude("far", other)];
  const reached = async (to) => (await lead.shell("request", to, "Which port?")).recipients[0].name;
  expect(await refusal(reached("codex"))).toMatchObject({
    code: "unknown_agent",
    hint: expect.stringContaining("after their first prompt"),
  });
  expect((await refusal(reached("claude"))).message).toContain("Nobody else is here");

  await hooksOf(box, "codex", { cwd }).hook("SessionStart");
  const second = await claude("second", cwd);
  expect([await reached("Codex"), await reached("Claude Code")]).toEqual(["shop", "second"]);
  expect((await box.json(["--as", "director", "send", "codex", "From you"], { cwd })).recipients[0].name).toBe("shop");
  await claude("third", cwd);
  expect((await refusal(reached("claude"))).message).toContain(
    "second (claude-code), third (claude-code), shop (codex)",
  );
  await second.kill();
  expect(await reached("claude")).toBe("third");
  await (await box.bus()).register("codex");
  expect(await reached("codex")).toBe("codex");
});

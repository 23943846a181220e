import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "vitest";
import { HANDOFF } from "../support/sandbox.js";
import { answering, installed, started } from "./installed.js";

const CHARTER = "Plan, and never build.";

/** One agent, planner, through all that can happen to a conversation. `ways` says how its harness does each thing. */
export async function longDay(name, ways) {
  const { box, cwd, stage, bus, alice, session, untilWakeable, untilCleared } = await installed(name);
  const harness = stage.harness(name, { cwd });
  const { options = {} } = ways;
  const needs = async (kind) => (await bus.overview()).needs.filter((need) => need.kind === kind);
  const lastRequest = () => harness.requests.at(-1);
  const untilIdle = async () => {
    if (ways.isTyped) await stage.run("postbook", ["wake", "enable", "planner", "--tmux"]);
    await untilWakeable("planner");
  };
  /** Types a prompt, and gives the model's last request of that turn. */
  async function turn(text, ...steps) {
    const ending = `Over ${harness.requests.length}`;
    harness.script(...steps, { text: ending });
    await tui.prompt(text);
    await expect.poll(tui.screen).toContain(ending);
    await untilIdle();
    return lastRequest();
  }
  async function ask(topic) {
    const { id, recipients } = await alice.request({ to: "planner", topic });
    return { id, ...recipients[0] };
  }
  async function untilAnswered({ id }) {
    expect((await alice.wait({ request: id, timeout_s: 60 })).request.status).toBe("answered");
    await untilIdle();
  }

  let tui = await harness.open(options);
  await turn("Hello", { tool: "whoami", input: { name: "planner" } });
  await bus.profile({ agent: "planner", charter: CHARTER });

  return {
    async tenRounds() {
      for (let round = 1; round <= 10; round++) {
        harness.script(...answering(`Answer ${round}`));
        const asked = await ask(`Question ${round}?`);
        expect(asked.delivery).toBe("waking");
        await untilAnswered(asked);
        expect(lastRequest()).toContain(`Question ${round}?`);
      }
      expect(new Set(lastRequest().match(/Postbook: [^"]*?\((Notice \d+|[a-m]+)\)/g)).size).toBe(10);
      const { events } = await bus.log({ type: "wake", limit: 1000 });
      expect(events.filter(({ type, data }) => type === "wake.failed" || data.attempt > 1)).toEqual([]);
    },

    async lastingError() {
      harness.otherwise({ status: 400, message: "No such model" });
      const asked = await ask("Despite the error?");
      await expect.poll(() => needs("failed")).toMatchObject([{ subject: expect.stringContaining("No such model") }]);
      await expect.poll(() => session("planner")).toMatchObject({ owed_seq: expect.any(Number), retry_at: null });
      expect((await alice.send({ to: "planner", body: "And this" })).recipients).toMatchObject([
        { delivery: "waiting", obstacle: "failing" },
      ]);
      harness.otherwise(undefined);
      harness.script(...answering("Mended"));
      await bus.wakeNow({ agent: "planner" });
      await untilAnswered(asked);
      expect(await needs("failed")).toEqual([]);
    },

    async passingError() {
      harness.otherwise({ status: 503, message: "Overloaded" });
      const asked = await ask("After the overload?");
      const hasGivenUp = async () => {
        const [before, { since }] = [harness.requests.length, await session("planner")];
        await sleep(2000);
        const now = await session("planner");
        return harness.requests.length === before && now.since === since && now.retry_at !== null;
      };
      await expect.poll(hasGivenUp, { timeout: 90_000 }).toBe(true);
      expect(await needs("failed")).toMatchObject([{ text: expect.stringContaining("tried again") }]);
      harness.otherwise(undefined);
      harness.script(...answering("Recovered"));
      await untilAnswered(asked);
    },

    async declinedPermission() {
      harness.script(ways.needsPermission(cwd));
      await tui.prompt("Make a file");
      await expect.poll(() => session("planner")).toMatchObject({ activity: "asking" });
      await sleep(1000);
      tui.press("Escape");
      await expect.poll(() => session("planner")).toMatchObject({ activity: "interrupted" });
      expect(await needs("interrupted")).toEqual([]);

      const before = harness.requests.length;
      const asked = await ask("After the Esc?");
      expect(asked).toMatchObject({ delivery: "waiting", obstacle: "interrupted" });
      expect(await needs("interrupted")).toMatchObject([{ agent: "planner" }]);
      await sleep(2000);
      expect(harness.requests).toHaveLength(before);
      await turn("Go on", ...answering("Gone on").slice(0, -1));
      expect(harness.requests[before]).toContain("1 unread message from alice");
      await untilAnswered(asked);
    },

    async clear() {
      await turn("Reserve", { tool: "reserve", input: { paths: ["plan.md"] } });
      await tui.prompt(ways.clear);
      await expect.poll(tui.screen).not.toContain("Over ");
      await untilCleared(name);
      await sleep(ways.clearsForMilliseconds ?? 0);
      await ways.whileCleared?.({ session, alice, harness });
      const request = await turn("Afresh", { tool: "reserve", input: { paths: ["plan.md"] } }, { tool: "inbox" });
      expect(request).toMatch(/You are planner on Postbook.*Plan, and never build/s);
      expect(request).not.toMatch(/Question 1|Nothing was reserved/);
    },

    async compaction() {
      await bus.profile({ agent: "planner", role: "compactor" });
      harness.otherwise({ text: "<summary>Nothing has happened.</summary>" });
      await tui.prompt("/compact");
      await expect.poll(tui.screen).toMatch(ways.compacted);
      harness.otherwise(undefined);
      expect(await turn("Who are you now")).toMatch(/You are planner on Postbook.*Your role: compactor/s);
    },

    async killAndResume() {
      const other = stage.harness(name, { cwd });
      other.script({ tool: "whoami", input: { name: "tester" } });
      const testers = await started(other, options, 2);
      await expect.poll(() => session("tester")).toMatchObject({ activity: "idle" });
      const { events } = await bus.log({ type: "session", agent: "planner", limit: 1000 });
      const { conversation } = events.findLast(({ data }) => data.conversation).data;
      for (const each of [tui, testers]) each.kill();
      await expect.poll(async () => (await bus.listSessions()).sessions).toEqual([]);
      const asked = await ask("After the kill?");
      expect(asked.delivery).toBe("offline");

      const blank = stage.harness(name, { cwd });
      const blanks = await blank.open(options);
      if (!ways.isUnknownAtStart) await expect.poll(() => session("planner")).toMatchObject({ unread: 1 });
      await sleep(3000);
      expect(blank.requests).toEqual([]);

      harness.script(...answering("Resumed"));
      tui = await harness.open({ ...options, args: [...(options.args ?? []), ...ways.resume(conversation)] });
      if (ways.isUnknownAtStart || ways.isTyped) {
        // Gemini CLI takes its input box away again while it loads the conversation, and drops keys meanwhile.
        await expect.poll(tui.screen).toContain("Over ");
        await tui.prompt("I am back");
      }
      await untilAnswered(asked);
      expect(lastRequest()).toMatch(/Afresh|Who are you now/);

      await blanks.prompt("Who are you");
      await expect.poll(() => blank.requests.length).toBeGreaterThan(0);
      const lastName = [...blank.requests[0].matchAll(/You are (\S+) on Postbook/g)].at(-1)[1];
      expect(lastName).not.toBe("planner");
      if (ways.isBriefedAtStart) expect(blank.requests[0]).toContain("You had only inherited the name planner");
      blanks.kill();
    },

    async move() {
      await ways.move({ box, cwd, tui, turn });
      await turn(
        "Hand it over",
        { tool: "reserve", input: { paths: ["moved.md"] } },
        { tool: "handoff", input: { to: ["alice"], ...HANDOFF } },
      );
      const [worktree, branch] = /\n\nworktree (.*)\n.*\n(?:branch refs\/heads\/(.*))?/
        .exec(`${box.git(cwd, "worktree", "list", "--porcelain")}\n`)
        .slice(1);
      expect((await bus.listAgents()).agents.find((agent) => agent.name === "planner")).toMatchObject({ worktree });
      expect((await alice.listReservations({ paths: ["moved.md"] })).reservations).toMatchObject([
        { holder: "planner", worktree },
      ]);
      const { events } = await bus.log({ type: "message.sent", limit: 1000 });
      expect(events.at(-1).data.checkout).toMatchObject({ worktree, branch: branch ?? null });
    },
  };
}

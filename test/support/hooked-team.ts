import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { reportOf } from "../../src/harnesses/callers.js";
import { thisProcess } from "../../src/machine/processes.js";
import * as OPERATIONS from "../../src/operations/catalog.js";
import { keepWatch } from "../../src/operations/director/keep-watch.js";
import { answerHook } from "../../src/wake/answer-hook.js";
import { fakeClock, HANDOFF, sandbox } from "./sandbox.js";

/** Agents with idle sessions, driven as their hooks and wakers would drive them, on a clock that the test moves. */
export async function hookedTeam(names, { settings, isUpgraded = true } = {}) {
  const [box, clock] = [sandbox(), fakeClock()];
  const notified = join(box.root, "notified");
  const configure = (more) => {
    mkdirSync(box.home, { recursive: true });
    writeFileSync(join(box.home, "config.json"), JSON.stringify({ "notify.command": `cat >> '${notified}'`, ...more }));
  };
  configure(settings);
  const bus = await box.bus({ agents: names, clock });
  const director = bus.as("director");
  if (isUpgraded) await bus.door.call(OPERATIONS.upgradeBackend, {}, { surface: "library" });
  let sessions = 0;

  async function start(name) {
    const session = { harness: "pi", key: `s${++sessions}`, conversation: `of-${name}` };
    const caller = { surface: "hook", fixedName: name, cwd: box.root, session };
    const call = (operation, input = {}, activity = {}) =>
      bus.door.call(OPERATIONS[operation], input, { ...caller, activity });
    async function hook(moment, state, more) {
      const event = { moment, state, reply: (answer) => answer, ...more };
      let answer = {};
      await answerHook(event, { ...caller, activity: reportOf(event) }, bus.door, (said) => {
        answer = said;
      });
      return answer;
    }
    const stop = async (lastWords, more) => (await hook("turn_end", "idle", { lastWords, ...more })).continue_with;
    await hook("start", "idle");
    await call("ownSession", {}, { waker: { path: "plugin", process: thisProcess() } });
    return Object.assign(bus.as(name, { cwd: box.root }), {
      call,
      hook,
      async clear() {
        session.conversation += "-cleared";
        await hook("start", "idle");
      },
      stop,
      /** A turn in which the model reads its mail, does `work`, and goes on for as long as a hook tells it to. */
      async turn(work, lastWords, more) {
        await hook("boundary", "busy");
        await call("inbox");
        await work?.();
        const reasons = [];
        for (let reason = await stop(lastWords, more); reason; reason = await stop(lastWords, more))
          reasons.push(reason);
        return reasons;
      },
    });
  }

  const agents = {};
  for (const name of names) agents[name] = await start(name);
  const needs = async () => (await director.overview()).needs;
  return {
    ...agents,
    ...{ box, bus, clock, director, configure, start, needs },
    kinds: async () => (await needs()).map(({ kind, agent }) => `${kind} ${agent}`),
    /** Hands work over, and has it accepted in a turn that ends with these words. */
    async handOver(from, to, lastWords, more) {
      const { id } = await from.handoff({ to, ...HANDOFF });
      return { id, reasons: await agents[to].turn(() => agents[to].ack({ ids: [id] }), lastWords, more) };
    },
    watch: () => bus.door.call(keepWatch, { isLast: true }),
    alerts: () =>
      existsSync(notified) ? readFileSync(notified, "utf8").trim().split("\n").filter(Boolean).map(JSON.parse) : [],
  };
}

export async function fromSystem(agent) {
  return (await agent.inbox({ all: true, peek: true, limit: 1000 })).messages.filter(({ from }) => from === "system");
}

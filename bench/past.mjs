import { open } from "../dist/index.js";
import { AGENTS, writeHistory } from "./history.mjs";
import { timed } from "./log.mjs";
import { compare, mailboxAfter, now } from "./measure.mjs";
import { body } from "./text.mjs";

const EACH = 100;
const QUERIES = {
  "the roster": "listAgents",
  reservations: "listReservations",
  "the board": "boardRead",
  "open work": "listWork",
};

/** The same agents, reservations, keys and requests, after this much other mail. */
async function filled(messages) {
  const box = await mailboxAfter(({ root, env }) => timed(env, "import", writeHistory(root, messages)));
  for (let n = 0; n < EACH; n++) {
    const agent = box.bus.as(AGENTS[n % AGENTS.length], { cwd: box.cwd });
    await agent.reserve({ paths: [`src/${n}.ts`] });
    await agent.boardWrite({ key: `key-${n}`, value: body() });
    await agent.request({ to: AGENTS[(n + 1) % AGENTS.length], topic: body() });
  }
  const at = (await box.bus.log()).position - 1;
  // A new bus has no moment at hand.
  return (query) => async () => {
    const bus = await open({ home: box.home });
    const agent = bus.as(AGENTS[0], { cwd: box.cwd });
    await agent.listReservations();
    const start = now();
    await agent[query]({ at });
    const time = now() - start;
    await bus.close();
    return time;
  };
}

export async function run(report) {
  const [small, large] = [await filled(10_000), await filled(100_000)];
  for (const [name, query] of Object.entries(QUERIES)) {
    const times = await compare(15, { small: small(query), large: large(query) });
    report(`A past moment of ${name}, beside 100,000 other messages`, times.large, "beside 10,000", times.small, 2);
  }
}

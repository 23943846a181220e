import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { POSTBOOK } from "../scripts/scratch.mjs";
import { AGENTS, writeHistory } from "./history.mjs";
import { timed } from "./log.mjs";
import { compare, mailbox, mailboxAfter } from "./measure.mjs";
import { body, word } from "./text.mjs";

const FEW = 10;
const WARM_SENDS = 3000;
const COMMON = word(1);
/** In nearly every message but those of one large mailbox. */
const ELSEWHERE = "elsewhere";

/** Beside the ten large mailboxes there is a small one, whose few messages are spread over the whole history. */
async function filled(messages) {
  const thread = [];
  let quiet = "";
  const more = (n, _message, { append, send, ids }) => {
    if (n === 0) quiet = append("agent.registered", "system", { name: "quiet" }).id;
    if (n % (messages / FEW) !== 0) return;
    const [first] = thread;
    thread.push(send(ids[0], quiet, `${COMMON} ${ELSEWHERE} ${body()}`, first && { thread_seq: first.seq }));
  };
  const textOf = (from, to) => (from === 0 || to === 0 ? body() : `${ELSEWHERE} ${body()}`);
  const box = await mailboxAfter(async ({ root, env }) => {
    const file = writeHistory(root, messages, more, textOf);
    await timed(env, "import", file);
    rmSync(file);
  });
  const [busy, other, reader] = AGENTS.slice(0, 3).map((name) => box.bus.as(name));
  const [few, unacked] = [box.bus.as("quiet"), []];
  const found = (count) => (result) => {
    if (result.results.length !== count) throw new Error(`A search found ${result.results.length} of ${count}.`);
  };
  return {
    Send: () => other.send({ to: [AGENTS[5]], body: body() }),
    Inbox: async () => void unacked.push(...(await reader.inbox({ limit: 5 })).messages),
    Unread: () => reader.unread(),
    Ack: () => reader.ack({ ids: [unacked.pop().id] }),
    Thread: () => few.read({ id: thread[0].id, thread: true }),
    "Start-up": () => void execFileSync(process.execPath, [POSTBOOK, "unread", "--as", AGENTS[2]], { env: box.env }),
    "Search for the commonest word, with many hits": () => busy.search({ query: COMMON }).then(found(20)),
    "Search for it, with few hits": () => few.search({ query: COMMON }).then(found(FEW)),
    sparse: () => busy.search({ query: ELSEWHERE }).then(found(FEW)),
  };
}

export async function run(report) {
  const [small, { sparse, ...large }] = [await filled(10_000), await filled(1_000_000)];
  for (const name of Object.keys(large)) {
    const times = await compare(100, { small: small[name], large: large[name] });
    report(
      `${name}, at 1,000,000 messages`,
      times.large,
      "at 10,000",
      times.small,
      name.startsWith("Search") ? 3 : 1.5,
    );
  }
  const alice = (await mailbox("alice", "bob")).bus.as("alice");
  const bodies = Array.from({ length: 2 * WARM_SENDS }, body);
  const send = (round) => alice.send({ to: ["bob"], body: bodies[round] });
  // They do not take turns, since a send that follows such a search is slow too.
  const times = { ...(await compare(100, { sparse })), ...(await compare(WARM_SENDS, { send })) };
  report("Search for a common word that a large mailbox has few of", times.sparse, "a warm send", times.send, 30);
}

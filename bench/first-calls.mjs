// A real session makes a few calls a minute, so its code is never warm.
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { connectMcp } from "../scripts/scratch.mjs";
import { mailbox, median, now } from "./measure.mjs";
import { bareInsert } from "./send.mjs";
import { body } from "./text.mjs";

const SERVERS = 9;
const CALLS = 10;
const EMPTY = fileURLToPath(new URL("empty-server.mjs", import.meta.url));

export async function run(report) {
  const { env, cwd, root } = await mailbox("bob");
  const insert = bareInsert(root);
  const timesOf = async (program, alongside) => {
    const server = await connectMcp({ cwd, env: { ...env, POSTBOOK_AGENT: "alice" }, program });
    const times = [];
    for (let call = 0; call < CALLS; call++) {
      await sleep(20);
      const [text, start] = [body(), now()];
      await server.call("send", { to: ["bob"], body: text });
      alongside?.(text);
      times.push(now() - start);
    }
    await server.close();
    return times;
  };
  // The first server of a home fills the code cache.
  await timesOf();
  const [ours, empty] = [[], []];
  for (let round = 0; round < SERVERS; round++) {
    ours.push(await timesOf());
    empty.push(await timesOf(EMPTY, insert));
  }
  for (const [work, from, to] of [
    ["A new MCP server's first send", 0, 1],
    ["Each of its next nine", 1, CALLS],
  ]) {
    const [time, baseline] = [ours, empty].map((runs) => median(runs.flatMap((times) => times.slice(from, to))));
    report(work, time, "a new empty server and that insert", baseline);
  }
}

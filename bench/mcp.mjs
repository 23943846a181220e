import { fileURLToPath } from "node:url";
import { connectMcp } from "../scripts/scratch.mjs";
import { idleShare } from "./idle.mjs";
import { compare, mailbox } from "./measure.mjs";
import { bareInsert } from "./send.mjs";
import { residentMegabytes } from "./server.mjs";
import { body } from "./text.mjs";

const ROUNDS = 3000;

export async function run(report) {
  const { env, cwd, root } = await mailbox();
  const serverOf = (name, program) => connectMcp({ cwd, env: { ...env, POSTBOOK_AGENT: name }, program });
  const [alice, bob] = [await serverOf("alice"), await serverOf("bob")];
  const empty = await serverOf("empty", fileURLToPath(new URL("empty-server.mjs", import.meta.url)));

  await bob.call("whoami");
  const megabytes = residentMegabytes(bob.pid);
  const idle = await idleShare([bob.pid]);

  const [insert, bodies] = [bareInsert(root), Array.from({ length: 2 * ROUNDS }, body)];
  const times = await compare(ROUNDS, {
    bare: (round) => insert(bodies[round]),
    empty: (round) => empty.call("send", { to: ["bob"], body: bodies[round] }),
    send: (round) => alice.call("send", { to: ["bob"], body: bodies[round] }),
    inbox: () => bob.call("inbox"),
  });
  await Promise.all([alice, bob, empty].map(({ close }) => close()));

  report("Send over MCP", times.send, "an empty tool and that insert", times.empty + times.bare, 1.8);
  report("Inbox over MCP", times.inbox, "an empty tool and that insert", times.empty + times.bare, 2);
  report.limit("An MCP server's memory", megabytes, 65, "MB");
  report.limit("Its share of a core when idle", idle, 0.1, "%");
}

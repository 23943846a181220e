import { execFileSync } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { connectMcp } from "../scripts/scratch.mjs";
import { compare, mailbox } from "./measure.mjs";
import { bareInsert } from "./send.mjs";
import { residentMegabytes } from "./server.mjs";
import { body } from "./text.mjs";

const ROUNDS = 3000;
const IDLE_SECONDS = 60;

/** `ps` counts whole seconds on Linux, so the scheduler's own nanoseconds are read there. */
function cpuMilliseconds(pid) {
  const [command, scale] =
    process.platform === "linux"
      ? [`cat /proc/${pid}/task/*/schedstat | awk '{ sum += $1 } END { printf "%.0f", sum }'`, 1e-6]
      : [`ps -o time= -p ${pid} | awk -F: '{ print $1 * 60 + $2 }'`, 1000];
  return Number(execFileSync("sh", ["-c", command])) * scale;
}

export async function run(report) {
  const { env, cwd, root } = await mailbox();
  const serverOf = (name, program) => connectMcp({ cwd, env: { ...env, POSTBOOK_AGENT: name }, program });
  const [alice, bob] = [await serverOf("alice"), await serverOf("bob")];
  const empty = await serverOf("empty", fileURLToPath(new URL("empty-server.mjs", import.meta.url)));

  const bytes = Buffer.byteLength(JSON.stringify(await bob.client.listTools()));
  await bob.call("whoami");
  const megabytes = residentMegabytes(bob.pid);
  // V8 tidies its heap once, some seconds after a start.
  await sleep(20_000);
  const before = cpuMilliseconds(bob.pid);
  await sleep(IDLE_SECONDS * 1000);
  const idle = (cpuMilliseconds(bob.pid) - before) / (IDLE_SECONDS * 10);

  const [insert, bodies] = [bareInsert(root), Array.from({ length: 2 * ROUNDS }, body)];
  const times = await compare(ROUNDS, {
    bare: (round) => insert(bodies[round]),
    empty: (round) => empty.call("send", { to: ["bob"], body: bodies[round] }),
    send: (round) => alice.call("send", { to: ["bob"], body: bodies[round] }),
    inbox: () => bob.call("inbox"),
  });
  await Promise.all([alice, bob, empty].map(({ close }) => close()));

  report("Send over MCP", times.send, "an empty tool and that insert", times.empty + times.bare, 2);
  report("Inbox over MCP", times.inbox, "an empty tool and that insert", times.empty + times.bare, 2);
  report.limit("The default tools/list", bytes, 10_000, "bytes");
  report.limit("An MCP server's memory", megabytes, 65, "MB");
  report.limit("Its share of a core when idle", idle, 0.1, "%");
}

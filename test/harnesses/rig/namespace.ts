import { once } from "node:events";
import { readdirSync, readlinkSync } from "node:fs";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";

const FORWARDER = fileURLToPath(new URL("forwarder.mjs", import.meta.url));
const PORT = 8787;
const RAISE_LOOPBACK = 'PATH="$PATH:/usr/sbin:/sbin" ip link set lo up && exec "$@"';

/** Put before a command, runs it in a new network that has only loopback. */
export const ISOLATED = ["unshare", "--user", "--map-root-user", "--net", "sh", "-c", RAISE_LOOPBACK, "sh"];

/** A network in which `url` leads to `socket`, and nothing leads out. Put `enter` before a command to run it there. */
export async function openNamespace(box, socket) {
  const [command, ...args] = [...ISOLATED, process.execPath, FORWARDER, String(PORT), socket];
  const holder = box.start(command, args);
  const complaint = text(holder.stderr);
  const isUp = await Promise.race([once(holder.stdout, "data").then(() => true), holder.closed.then(() => false)]);
  if (!isUp) throw new Error(`The network namespace did not start: ${await complaint}`);

  const network = networkOf(holder.pid);
  if (!network || network === networkOf(process.pid)) throw new Error("The network namespace is not a new one.");
  onTestFinished(() => endGuests(holder.pid, network));

  return {
    url: `http://127.0.0.1:${PORT}`,
    enter: ["nsenter", "--target", String(holder.pid), "--user", "--net", "--preserve-credentials"],
  };
}

/** Daemons leave their process group but not the namespace, and only this test has put anything in it. */
async function endGuests(holder, network) {
  // Once the holder has gone, the kernel may give the same name to another namespace.
  while (networkOf(holder) === network) {
    const pids = readdirSync("/proc").map(Number).filter(Number.isInteger);
    const guests = pids.filter((pid) => pid !== holder && networkOf(pid) === network);
    if (guests.length === 0) return;
    for (const pid of guests) unlessGone(() => process.kill(pid, "SIGKILL"));
    await sleep(20);
  }
}

const networkOf = (pid) => unlessGone(() => readlinkSync(`/proc/${pid}/ns/net`));

function unlessGone(action) {
  try {
    return action();
  } catch {
    return undefined;
  }
}

import { once } from "node:events";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { sandbox } from "../support/sandbox.js";

const WRITER = fileURLToPath(new URL("../support/writer.mjs", import.meta.url));
const NAMES = Array.from({ length: 16 }, (_, n) => `writer-${n}`);
const EACH = 50;

/** Starts 16 writers, lets them all go at once, and kills writer n once it has confirmed `killAfter(n)` sends. */
async function burst(box, killAfter = () => undefined) {
  const children = NAMES.map((name) => box.start(process.execPath, [WRITER, name, String(EACH)]));
  await Promise.all(children.map(({ stdout }) => once(stdout, "data")));
  const outcomes = children.map(async (child, n) => {
    const confirmed = [];
    createInterface(child.stdout).on("line", (line) => {
      if (confirmed.push(JSON.parse(line)) === killAfter(n)) child.kill("SIGKILL");
    });
    const [stderr, [status, signal]] = await Promise.all([text(child.stderr), child.closed]);
    return { confirmed, stderr, end: signal ?? status };
  });
  for (const child of children) child.stdin.end();
  return Promise.all(outcomes);
}

async function expectEachMessageOnce(box, writers) {
  expect(writers.map(({ end, stderr }) => [end, stderr])).toEqual(Array(16).fill([0, ""]));
  const bus = await box.bus();
  const { messages, unread } = await bus.as("sink").inbox({ limit: 1000, peek: true });
  expect(unread).toBe(16 * EACH);
  for (const [index, name] of NAMES.entries()) {
    expect(messages.filter(({ from }) => from === name).map(({ id, body }) => [id, body])).toEqual(
      writers[index].confirmed.map(({ id }, n) => [id, `${name} ${n}`]),
    );
  }
  expect((await bus.log({ type: "log.created" })).events).toHaveLength(1);
  expect((await bus.listAgents()).agents).toHaveLength(17);
  expect((await bus.verify()).ok).toBe(true);
}

test("16 processes open a new store at once and send: no error, loss or duplicate", async () => {
  const box = sandbox();
  await expectEachMessageOnce(box, await burst(box));
});

test("after kill -9 in mid-burst and a retry under the same keys, each message exists once", async () => {
  const box = sandbox();
  const killed = await burst(box, (n) => n + 1);
  expect(killed.filter(({ end, confirmed }) => end === "SIGKILL" && confirmed.length < EACH).length).toBeGreaterThan(0);
  const retried = await burst(box);
  for (const [index, { confirmed }] of killed.entries()) {
    expect(retried[index].confirmed.slice(0, confirmed.length)).toEqual(
      confirmed.map(({ id }) => ({ id, duplicate: true })),
    );
  }
  await expectEachMessageOnce(box, retried);
});

test("a write waits for the lock without blocking the process, and reads go on", async () => {
  const box = sandbox();
  const alice = (await box.bus({ agents: ["alice"] })).as("alice");
  const rival = box.database();
  rival.exec("BEGIN IMMEDIATE");
  const sends = ["one", "two", "three"].map((body) => alice.send({ to: ["alice"], body }));
  await new Promise((resolve) => setTimeout(resolve, 100));
  expect(await alice.unread()).toEqual({ unread: 0 });
  rival.exec("COMMIT");
  await Promise.all(sends);
  expect((await alice.inbox()).messages.map(({ body }) => body)).toEqual(["one", "two", "three"]);
});

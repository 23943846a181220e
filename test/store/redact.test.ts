import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { replay } from "../../src/operations/catalog.js";
import { startHub } from "../machines/stage.js";
import { filesHolding } from "../support/files-holding.js";
import { HANDOFF, refusal, sandbox } from "../support/sandbox.js";

/** They share no prefix that the index could compress away, and are unchanged by stemming. */
const markers = (count) => Array.from({ length: count }, (_, n) => `${(n * 7919 + 46_656).toString(36)}zqxj${n}0`);

const leftIn = (box) => filesHolding(box, "zqx");

async function filled(messages) {
  const box = sandbox();
  const bus = await box.bus({ agents: ["alice", "bob"] });
  const filler = async () => {
    for (let n = 0; n < messages; n++)
      await bus.as("alice").send({ to: "bob", body: `${markers(30).join(" ").replaceAll("zqxj", `ok${n}`)}` });
  };
  await filler();
  return { box, bus, filler, alice: bus.as("alice") };
}

test("20,000 redacted words are in no file and no view, and the log still verifies", async () => {
  const { box, bus, filler, alice } = await filled(100);
  const [word, ...words] = markers(20_000);
  const server = await box.mcp({ env: { POSTBOOK_AGENT: "alice" } });
  const { id } = await server.call("send", { to: "bob", subject: word, body: words.join(" ") });
  const reply = await bus.as("bob").reply({ id, body: "Careful with that" });
  await filler();
  writeFileSync(`${box.store}.format-0.backup`, word);
  expect([(await alice.search({ query: words[5] })).results.length, leftIn(box).length > 0]).toEqual([1, true]);

  expect((await refusal(alice.redact({ id, reason: "Mine" }))).code).toBe("forbidden");
  expect((await box.cli(["redact", id.slice(-8), "--reason", "A key"])).stdout).toMatch(
    /erased.*cannot reach exports, backups.*transcripts.*recordings/s,
  );
  expect(leftIn(box)).toEqual([]);
  expect((await alice.search({ query: words[5] })).results).toEqual([]);
  expect((await alice.read({ id: reply.id, thread: true })).messages).toMatchObject([
    { subject: null, body: "[erased]" },
    { subject: null },
  ]);
  expect((await bus.inspect({ id })).history.map(({ summary }) => summary).join()).toContain("A key");
  expect([(await bus.verify()).ok, (await bus.redact({ id, reason: "Again" })).duplicate]).toEqual([true, true]);
});

test("every kind of text can be redacted, indexed or not, with the digest of its input", async () => {
  const { box, bus, alice } = await filled(0);
  const [text] = markers(1);
  const elsewhere = bus.as("alice", { cwd: box.folder("new") });
  const writes = [
    () => elsewhere.boardWrite({ key: "k", value: text, retry_key: "first-in-a-new-repository" }),
    () => alice.handoff({ to: "bob", ...HANDOFF, objective: text }),
    () => alice.setStatus({ status: "working", task: text }),
    () => alice.reserve({ paths: ["a"], reason: text }),
    () => bus.profile({ agent: "alice", charter: text }),
  ];
  for (const write of writes) {
    await write();
    const { seq } = (await bus.log()).events.findLast(({ content }) => JSON.stringify(content ?? "").includes(text));
    await bus.redact({ id: String(seq), reason: "Test" });
    expect(leftIn(box), String(write)).toEqual([]);
  }
  expect((await box.cli(["export"])).stdout).not.toContain("fingerprint");
  expect([(await elsewhere.boardRead({ key: "k" })).value, (await bus.verify()).ok]).toEqual(["[erased]", true]);
  expect((await refusal(bus.redact({ id: "1", reason: "Test" }))).message).toContain("has no text");
});

test("a replay that has already indexed the text keeps none of it", async () => {
  const { box, bus, filler, alice } = await filled(40);
  const { id } = await alice.send({ to: "bob", body: markers(2000).join(" ") });
  for (let n = 0; n < 60; n++) await filler();
  const other = await box.bus();
  const redactions = [];
  const onProgress = (done, total) => {
    if (done > 100 && done < total && redactions.length === 0) redactions.push(other.redact({ id, reason: "Test" }));
  };
  await bus.door.call(replay, {}, { surface: "library" }, { onProgress });
  expect(await Promise.all(redactions)).toHaveLength(1);
  expect([leftIn(box), (await bus.verify()).ok]).toEqual([[], true]);
});

test("the draft of an import that was killed is removed, and every other copy that holds the text is named", async () => {
  const hub = await startHub();
  const { token } = await hub.account("sam");
  const box = sandbox();
  const { id } = await box.json(["send", "director", "hunter2-secret", "--as", "director"]);
  const log = join(box.root, "log.jsonl");
  writeFileSync(log, (await box.cli(["export"])).stdout);
  await box.json(["backend", "set", hub.server.origin]);
  await box.json(["login", token]);
  await box.json(["import", log]);
  await box.json(["backend", "reset"]);

  const importing = box.start(process.execPath, [box.program, "import", "-"]);
  importing.stdin.write(readFileSync(log));
  await expect.poll(() => filesHolding(box, "hunter2-secret").join()).toContain("import-");
  importing.kill("SIGKILL");
  await importing.closed;

  const redact = () => box.json(["redact", id, "--reason", "A secret"]);
  const { still_in } = await redact();
  expect(still_in).toEqual([box.store, expect.stringContaining("set-aside")]);
  expect((await box.cli(["redact", id, "--reason", "Again"])).stdout).toContain("set-aside");
  for (const file of still_in) for (const end of ["", "-wal"]) rmSync(file + end, { force: true });
  expect(filesHolding(box, "hunter2-secret")).toEqual([]);
  expect(await redact()).not.toHaveProperty("still_in");
});

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { EVENT_VERSIONS } from "../../src/events/catalog.js";
import { EVENT_SCHEMAS } from "../../src/events/schemas/index.js";
import { importFile } from "../../src/operations/log/import.js";
import { remoteOf } from "../../src/store/backends/open-store.js";
import { describeOnEachBackend, startHub } from "../machines/stage.js";
import { asExport, forge } from "../support/forge.js";
import { refusal, sandbox } from "../support/sandbox.js";

const NOBODY = "01ARZ3NDEKTSV4RRFFQ69G5FAV";

/** Each with what is said of it. `note` is the position of a sound message from the director to bob. */
function malformed({ bob, note }) {
  const data = { type: "note", sender_kind: "director", recipients: [bob], priority: 0 };
  const mail = (changes, content = { body: "hi" }) => ({
    type: "message.sent",
    data: { ...data, ...changes },
    content,
  });
  const moved = { from: "director", agent: bob, message_seqs: [note], sent_seqs: [], thread_seqs: [] };
  return [
    [mail({}, { subject: null, body: "hi" }), "content.subject must be string"],
    [mail({}, { handoff: { objective: "x" } }), "content.handoff must have required property 'completed'"],
    [mail({}, "{not json"), "its data or content is not JSON"],
    [mail({}, null), "content lacks body"],
    [mail({ recipients: [NOBODY] }), "data.recipients.0 names no earlier recipient"],
    [mail({ recipients: [bob, bob] }), expect.stringContaining("duplicate")],
    [mail({ thread_seq: 1 }), "data.thread_seq names no earlier message"],
    [mail({ priority: "high" }), "data.priority must be integer"],
    [mail({}, `{"body":"hi","more":${"[".repeat(20_000)}${"]".repeat(20_000)}}`), "it is nested too deeply"],
    [{ ...mail({}), time: "yesterday" }, expect.stringMatching(/^time must match/)],
    [{ ...mail({}), actor: NOBODY }, "actor names no earlier party"],
    [{ type: "message.read", data: "null" }, "data must be object"],
    [{ type: "message.read", data: "{" }, "its data or content is not JSON"],
    [{ type: "content.redacted", data: { seqs: [9999] } }, "data.seqs.0 names no earlier event"],
    [{ type: "message.reassigned", data: moved }, "it contradicts earlier events"],
    [{ type: "agent.registered", id: bob, data: { name: "twin" } }, "it contradicts earlier events"],
    [
      { type: "board.watched", data: { scope: "global", patterns: ["{a,b}".repeat(20)] } },
      "it holds a glob that is over the limits",
    ],
    [{ type: "toString", data: {} }, "there is no such type or version"],
  ];
}

async function withMail(box) {
  const bus = await box.bus({ agents: ["bob"] });
  const { seq: note } = await bus.as("director").send({ to: "bob", body: "A sound note" });
  const bob = (await bus.as("bob").whoami()).agent.id;
  return { bus, cases: malformed({ bob, note }), head: (await bus.verify()).head };
}

async function exportWithAll() {
  const box = sandbox();
  const { cases, head } = await withMail(box);
  const file = join(box.root, "log.jsonl");
  writeFileSync(
    file,
    (await box.cli(["export"])).stdout +
      asExport(
        forge(
          head,
          cases.map(([event]) => event),
        ),
      ),
  );
  return { file, faults: cases.map(([{ type }, fault], index) => ({ seq: head.seq + 1 + index, type, fault })) };
}

test("every type of event has a schema", () => {
  expect(Object.keys(EVENT_SCHEMAS).sort()).toEqual(Object.keys(EVENT_VERSIONS).sort());
});

test("a hub refuses each malformed event, names its fault, and goes on", async () => {
  const hub = await startHub();
  const { token, join: joinHub } = await hub.account("sam");
  const { bus, cases, head } = await withMail(await joinHub());
  const remote = remoteOf({ url: hub.server.origin, tokens: { [hub.server.origin]: token } });
  const faultOf = async (records) =>
    (await refusal(remote.append(records, true))).message.replace(/^.*stored: |\.$/g, "");
  for (const [event, fault] of cases) expect(await faultOf(forge(head, [event]))).toEqual(fault);

  const [sound] = forge(head, [{ ...cases[0][0], content: { body: "hi" } }]);
  expect(await faultOf([{ ...sound, salt: null, content: null, erased_bytes: 9 }])).toBe("its content is missing");
  expect(await faultOf(forge(head, [{ ...cases[0][0], retry_key: "\ud800" }]))).toContain("half a character");
  const huge = { ...cases[0][0], content: { body: "\u2028".repeat(3_000_000) } };
  expect(await faultOf(forge(head, [huge]))).toContain("could not be imported again");
  expect((await bus.verify()).head).toEqual(head);
  expect(await remote.append([sound], true)).toBe(true);
});

async function expectToWorkAround(box, { file, faults }) {
  await box.json(["import", file]);
  const bus = await box.bus();
  const [director, bob] = [bus.as("director"), bus.as("bob")];
  for (let sent = 0; sent < 40; sent++) await director.send({ to: "bob", body: "Later" });
  expect((await bob.inbox({ limit: 100 })).messages).toHaveLength(41);
  expect((await bob.search({ query: "hi" })).results).toEqual([]);
  expect((await director.log({ type: "log.passed_over" })).events.map(({ seq }) => seq)).toEqual(
    faults.map(({ seq }) => seq),
  );
  expect((await bob.log({ type: "log.passed_over" })).events).toEqual([]);
  expect((await director.inbox({ of: "bob", at: faults.at(-1).seq })).messages).toHaveLength(1);
  expect((await box.json(["verify"])).passed_over).toEqual(faults);

  await director.redact({ id: String(faults[0].seq), reason: "It was wrong" });
  for (const projections of [[], ["inbox"]]) await bus.replay({ projections });
  expect((await bus.verify()).passed_over).toEqual(faults);
}

test("a log that holds malformed events is imported, works, and has each named", async () => {
  const [box, log] = [sandbox(), await exportWithAll()];
  expect((await box.json(["verify", log.file])).passed_over).toContainEqual(log.faults[0]);
  await expectToWorkAround(box, log);
  expect((await box.cli(["verify"])).stdout).toContain(`Event ${log.faults[0].seq} (message.sent) is malformed`);
  for (const words of [["log"], ["inspect", "bob"], ["export", "--format", "csv"], ["export", "--format", "mbox"]])
    expect(await box.cli(words)).toMatchObject({ status: 0, stderr: "" });
  expect((await box.cli(["doctor"])).stdout).toContain("malformed events");
});

describeOnEachBackend((backend) => {
  test("so is a shared one, and another machine catches up with it", async () => {
    const [{ join: joinBackend }, log] = [await backend(), await exportWithAll()];
    const other = await joinBackend();
    await expectToWorkAround(await joinBackend(), log);
    expect((await other.json(["verify"])).passed_over).toEqual(expect.arrayContaining(log.faults.slice(1)));
  });
});

describe("the log that the first release wrote", () => {
  const file = new URL("../fixtures/releases/41886b8/export.jsonl.gz", import.meta.url);
  const records = gunzipSync(readFileSync(file)).toString().trim().split("\n").map(JSON.parse);

  async function imported(more) {
    const box = sandbox();
    writeFileSync(join(box.root, "log.jsonl"), asExport([...records, ...forge(records.at(-1), more)]));
    const bus = await box.bus();
    await bus.door.call(importFile, join(box.root, "log.jsonl"));
    return { box, bus };
  }

  test("has no malformed event", async () => {
    expect(await (await imported([])).bus.verify()).not.toHaveProperty("passed_over");
  });

  const parsed = records.map(({ type, actor, data, content }) => ({
    type,
    actor,
    data: JSON.parse(data),
    content: JSON.parse(content),
  }));
  const pathsIn = (value, path) =>
    value && typeof value === "object"
      ? Object.entries(value).flatMap(([name, inner]) => [[...path, name], ...pathsIn(inner, [...path, name])])
      : [];
  const ids = records.filter(({ type }) => /registered|started|requested|created/.test(type)).map(({ id }) => id);
  const value = fc.oneof(
    fc.constantFrom(undefined, null, "", "x", "a@b", 0, -1, 0.5, 1e30, true, [], {}, [null], "system", "director"),
    fc.constantFrom(...ids),
    fc.nat(records.length),
  );
  /** One of its events again, of any type, with one field changed. */
  const changed = fc
    .constantFrom(...new Set(parsed.map(({ type }) => type)))
    .chain((type) => fc.constantFrom(...parsed.filter((event) => event.type === type)))
    .chain((event) =>
      fc.tuple(fc.constantFrom(["time"], ...pathsIn(event, []).slice(2)), value).map(([path, to]) => {
        const copy = structuredClone(event);
        if (path.length > 1) path.slice(0, -1).reduce((inner, name) => inner[name], copy)[path.at(-1)] = to;
        return copy;
      }),
    );

  test("takes any changed event, and then no call fails inside Postbook", async () => {
    await fc.assert(
      fc.asyncProperty(fc.array(changed, { minLength: 150, maxLength: 150 }), async (events) => {
        const { box, bus } = await imported(events);
        const director = bus.as("director");
        const calls = [
          "overview",
          "rosterStatus",
          "timeline",
          "listThreads",
          "listReservations",
          "listSessions",
          "listTeams",
          "listLaunches",
          "listContacts",
          "listSealed",
          "listDirections",
          "listTokens",
          "listAccounts",
          "backlog",
        ].map((name) => () => director[name]());
        calls.push(() => director.log({ limit: 1000 }));
        for (const format of ["csv", "mbox"]) calls.push(() => director.exportPage({ format, after: records.length }));
        for (const [index] of events.entries())
          calls.push(() => director.inspect({ id: String(records.length + index + 1) }));
        for (const { name } of (await director.listAgents({ all: true })).agents) {
          const agent = bus.as(name, { cwd: box.root });
          calls.push(
            () => agent.inbox({ all: true, limit: 1000 }),
            () => agent.log({ limit: 1000 }),
            () => agent.search({ query: "a" }),
            () => agent.reserve({ paths: ["src"], queue: true }),
            () => agent.boardWrite({ scope: "repo:shop", key: "plan", value: "Go" }),
            () => agent.ack({ all: true }),
            () => director.reassign({ from: name, to: "ann" }),
          );
        }
        for (const call of calls)
          await call().catch((error) => expect(error.code, error.cause?.stack).not.toBe("internal"));
        await bus.register("newcomer");
        for (let sent = 0; sent < 33; sent++) await director.send({ to: "newcomer", body: "Still works" });
        expect((await bus.verify()).passed_over.length).toBeGreaterThan(0);
      }),
      { seed: 16, numRuns: Number(process.env.POSTBOOK_TEST_RUNS ?? 6), endOnFailure: true },
    );
  });
});

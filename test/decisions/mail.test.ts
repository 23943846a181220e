import { describe, expect, test } from "vitest";
import * as OPERATIONS from "../../src/operations/catalog.js";
import { markRead } from "../../src/operations/mail/receipts.js";
import { agent, by, given, NEW_ID, refused, sent } from "../support/decisions.js";

const { send, reply, ack, handoff } = OPERATIONS;
const TEAM = [agent("alice"), agent("bob"), agent("carol")];
// After the log's first event and the team, the first message is at position 5.
const FIRST = 5;
const ID = "MESSAGE1";

const message = (data, content) => ({
  type: "message.sent",
  id: NEW_ID,
  data: { sender_kind: "agent", priority: 0, ...data },
  content,
});
const inThread = { thread_seq: FIRST, reply_to_seq: FIRST };
const acknowledged = (...seqs) => ({ type: "message.acknowledged", data: { message_seqs: seqs, unseen_seqs: seqs } });
const advanced = (status, more) => ({
  type: "work.advanced",
  data: { message_seq: FIRST, recipient: "BOB", status, ...more },
});
const already = (status, more) => by("BOB", "work.advanced", advanced(status, more).data);

describe("send", () => {
  test("keeps prose out of the data, and each recipient once", async () => {
    const { when } = await given(...TEAM);
    expect(when("ALICE", send, { to: ["bob", " @Bob"], body: "Hello", subject: "Hi" })).toEqual([
      message({ type: "note", recipients: ["BOB"] }, { subject: "Hi", body: "Hello" }),
    ]);
  });

  test("an audience is fixed and stored, and leaves the sender out", async () => {
    const working = (id) =>
      by(id, "agent.status_set", { agent: id, status: "working", work_item: "Acme/api#1", task: "kept" });
    const { when } = await given(...TEAM, working("ALICE"), working("CAROL"));
    expect(when("ALICE", send, { to: ["work:acme/API#1", "bob"], body: "Hello" })).toEqual([
      message(
        {
          type: "note",
          recipients: ["BOB", "CAROL"],
          audiences: ["work:acme/API#1"],
          named: ["BOB"],
          work_item: "Acme/api#1",
        },
        { body: "Hello" },
      ),
    ]);
  });

  test("all is the director's, and has to be confirmed", async () => {
    const { when } = await given(...TEAM);
    expect(() => when("ALICE", send, { to: "all", body: "x", global: true })).toThrow(refused("forbidden"));
    expect(() => when("director", send, { to: "all", body: "x" })).toThrow(refused("invalid_input"));
    expect(when("director", send, { to: "all", body: "x", global: true })).toEqual([
      message(
        { type: "note", sender_kind: "director", recipients: ["ALICE", "BOB", "CAROL"], audiences: ["all"] },
        { body: "x" },
      ),
    ]);
  });

  test("no caller can say what kind of sender it is", async () => {
    const { when } = await given(...TEAM);
    expect(() => when("ALICE", send, { to: "bob", body: "x", from_kind: "director" })).toThrow(
      refused("invalid_input"),
    );
  });

  test("a cancel withdraws the work of just those that it reaches", async () => {
    const { when } = await given(...TEAM, sent(ID, "ALICE", "request", ["BOB", "CAROL"]));
    expect(when("ALICE", send, { to: "bob", body: "Stop", type: "cancel", reply_to: ID })).toEqual([
      message({ type: "cancel", recipients: ["BOB"], ...inThread, observers: ["CAROL"] }, { body: "Stop" }),
      advanced("cancelled"),
    ]);
    expect(() => when("BOB", send, { to: "alice", body: "No", type: "cancel", reply_to: ID })).toThrow(
      refused("forbidden"),
    );
  });

  test("a result closes a request only by reaching the one who asked", async () => {
    const { when } = await given(...TEAM, sent(ID, "ALICE", "request", ["BOB"]));
    expect(when("BOB", send, { to: "alice", body: "42", type: "result", reply_to: ID }).at(-1)).toEqual(
      advanced("answered", { answer_id: NEW_ID }),
    );
    expect(() => when("BOB", send, { to: "carol", body: "42", type: "result", reply_to: ID })).toThrow(
      refused("invalid_input"),
    );
  });
});

describe("reply", () => {
  test("answers a request, and acknowledges it", async () => {
    const { when } = await given(...TEAM, sent(ID, "ALICE", "request", ["BOB"]));
    expect(when("BOB", reply, { id: ID, body: "42" })).toEqual([
      message(
        { type: "result", recipients: ["ALICE"], ...inThread, answers_seq: FIRST, outcome: "done" },
        { body: "42" },
      ),
      acknowledged(FIRST),
      advanced("answered", { answer_id: NEW_ID }),
    ]);
  });

  test("to a handoff is progress, which accepts and closes nothing", async () => {
    const { when } = await given(...TEAM, sent(ID, "ALICE", "handoff", ["BOB"]));
    expect(when("BOB", reply, { id: ID, body: "Looking" })).toEqual([
      message({ type: "note", recipients: ["ALICE"], ...inThread, outcome: "progress" }, { body: "Looking" }),
      { type: "message.read", data: { message_seqs: [FIRST] } },
    ]);
  });

  test.each([
    ["request", "decline", "declined"],
    ["handoff", "decline", "declined"],
    ["handoff", "done", "done"],
  ])("to a %s with %s leaves it %s", async (type, outcome, status) => {
    const { when } = await given(...TEAM, sent(ID, "ALICE", type, ["BOB"]));
    expect(when("BOB", reply, { id: ID, body: "x", outcome }).slice(1)).toEqual([
      acknowledged(FIRST),
      advanced(status, { answer_id: NEW_ID }),
    ]);
  });

  test("with an outcome closes the thread's work from further down the thread", async () => {
    const { when } = await given(
      ...TEAM,
      sent(ID, "ALICE", "handoff", ["BOB"]),
      sent("MESSAGE2", "ALICE", "note", ["BOB"], inThread),
    );
    expect(when("BOB", reply, { id: "MESSAGE2", body: "x", outcome: "done" }).slice(1)).toEqual([
      acknowledged(FIRST + 1, FIRST),
      advanced("done", { answer_id: NEW_ID }),
    ]);
  });

  test("still answers a request that was acknowledged first, but not one that was cancelled", async () => {
    const request = sent(ID, "ALICE", "request", ["BOB"]);
    const afterAck = (await given(...TEAM, request, already("acknowledged"))).when("BOB", reply, { id: ID, body: "x" });
    expect(afterAck.at(-1)).toEqual(advanced("answered", { answer_id: NEW_ID }));
    const afterCancel = (await given(...TEAM, request, already("cancelled"))).when("BOB", reply, { id: ID, body: "x" });
    expect(afterCancel.slice(1)).toEqual([acknowledged(FIRST)]);
  });

  test("to one's own message goes to its recipients, and closes nothing", async () => {
    const { when } = await given(...TEAM, sent(ID, "ALICE", "request", ["BOB"]));
    expect(when("ALICE", reply, { id: ID, body: "Also" })).toEqual([
      message({ type: "note", recipients: ["BOB"], ...inThread }, { body: "Also" }),
    ]);
  });

  test("is refused outside the thread, as if there were no such message", async () => {
    const { when } = await given(...TEAM, sent(ID, "ALICE", "note", ["BOB"]));
    expect(() => when("CAROL", reply, { id: ID, body: "x" })).toThrow(refused("not_found"));
  });
});

describe("ack", () => {
  test.each([
    ["note", []],
    [
      "request",
      [
        advanced("acknowledged"),
        expect.objectContaining({ data: expect.objectContaining({ notice: "unanswered", recipients: ["ALICE"] }) }),
      ],
    ],
    ["handoff", [advanced("accepted")]],
  ])("of a %s, named twice", async (type, consequences) => {
    const { when } = await given(...TEAM, sent(ID, "ALICE", type, ["BOB"]));
    expect(when("BOB", ack, { ids: [ID, ID.toLowerCase()] })).toEqual([acknowledged(FIRST), ...consequences]);
  });

  test("of an answer acknowledges the request", async () => {
    const answer = sent("MESSAGE2", "BOB", "result", ["ALICE"], { ...inThread, answers_seq: FIRST });
    const { when } = await given(...TEAM, sent(ID, "ALICE", "request", ["BOB"]), answer, already("answered"));
    expect(when("ALICE", ack, { ids: "MESSAGE2" })).toEqual([acknowledged(FIRST + 1), advanced("acknowledged")]);
  });

  test("of all leaves open work alone", async () => {
    const mail = ["request", "handoff", "note"].map((type, index) => sent(`MESSAGE${index}`, "ALICE", type, ["BOB"]));
    expect((await given(...TEAM, ...mail)).when("BOB", ack, { all: true })).toEqual([acknowledged(FIRST + 2)]);
  });

  test("is for recipients only", async () => {
    const { when } = await given(...TEAM, sent(ID, "ALICE", "note", ["BOB"]));
    expect(() => when("ALICE", ack, { ids: [ID] })).toThrow(refused("forbidden"));
  });

  test("a second ack or read changes nothing", async () => {
    const { when } = await given(
      ...TEAM,
      sent(ID, "ALICE", "note", ["BOB"]),
      by("BOB", "message.acknowledged", { message_seqs: [FIRST] }),
    );
    expect(when("BOB", ack, { ids: [ID] })).toEqual([]);
    expect(when("BOB", markRead, [FIRST])).toEqual([]);
  });

  test("two ids that end alike are not guessed between", async () => {
    const { when } = await given(
      ...TEAM,
      sent(`A${ID}`, "ALICE", "note", ["BOB"]),
      sent(`B${ID}`, "ALICE", "note", ["BOB"]),
    );
    expect(() => when("BOB", ack, { ids: [ID] })).toThrow(refused("invalid_input"));
    expect(when("BOB", ack, { ids: [`B${ID}`] })).toEqual([acknowledged(FIRST + 1)]);
  });
});

test("a handoff records where its sender stands, and each file with its reason", async () => {
  const checkout = { worktree: "/src/api", branch: "auth", head: "abc123" };
  const fields = { objective: "O", state: "S", verification: "V", next_action: "N" };
  const files = ["a.ts: fixed: twice", { path: "b.ts", why: "new" }];
  const { when } = await given(...TEAM);
  expect(when("ALICE", handoff, { to: "bob", ...fields, files, completed: "C" }, { place: checkout })).toEqual([
    message(
      { type: "handoff", recipients: ["BOB"], checkout },
      {
        handoff: {
          ...fields,
          completed: ["C"],
          blockers: [],
          files: [{ path: "a.ts", why: "fixed: twice" }, files[1]],
        },
      },
    ),
  ]);
});

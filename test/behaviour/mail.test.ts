import { describe, expect, test } from "vitest";
import { HANDOFF, refusal } from "../support/sandbox.js";
import { BRIEF, SURFACES, team } from "../support/surfaces.js";

const bodies = ({ messages }) => messages.map(({ body }) => body);

describe.each(SURFACES)("mail through the %s", (surface) => {
  // These are about fields that a brief result leaves out, and about the wait that marks nothing.
  const testInFull = surface === BRIEF ? () => {} : test;

  testInFull("stored, read and acknowledged are separate facts, for each recipient", async () => {
    const { alice, bob, carol } = await team(surface);
    const sent = await alice("send", { to: ["bob", "@Carol"], body: "main is green", subject: "CI" });
    expect(sent).toMatchObject({
      thread: sent.id,
      duplicate: false,
      unread: 0,
      recipients: [{ name: "bob" }, { name: "carol" }],
    });
    const receipts = async () =>
      (await alice("read", { id: sent.id })).messages[0].receipts.map(({ status }) => status);

    expect(await bob("inbox", { peek: true })).toMatchObject({ unread: 1 });
    expect(await receipts()).toEqual(["unread", "unread"]);
    expect(await bob("inbox")).toEqual({
      messages: [
        {
          id: sent.id,
          seq: sent.seq,
          thread: sent.id,
          from: "alice",
          from_kind: "agent",
          to: ["bob", "carol"],
          type: "note",
          priority: 0,
          subject: "CI",
          body: "main is green",
          sent_at: expect.stringMatching(/^\d{4}-.*Z$/),
          status: "unread",
        },
      ],
      pending: [],
      unread: 0,
    });
    expect(await receipts()).toEqual(["read", "unread"]);
    expect(bodies(await bob("inbox"))).toEqual([]);
    expect(bodies(await bob("inbox", { unacked: true }))).toEqual(["main is green"]);

    expect(await bob("ack", { ids: [sent.id.slice(-8)] })).toEqual({ acked: [sent.id], work: [], unread: 0 });
    expect(await receipts()).toEqual(["acknowledged", "unread"]);
    expect(bodies(await bob("inbox", { unacked: true }))).toEqual([]);
    expect(bodies(await bob("inbox", { all: true }))).toEqual(["main is green"]);
    expect(await carol("whoami")).toMatchObject({ unread: 1 });
  });

  test("the inbox goes by priority and then age, and says what is left", async () => {
    const { alice, bob } = await team(surface);
    for (const [body, priority] of Object.entries({ first: 0, low: -1, second: 0, urgent: 2, third: 0 })) {
      await alice("send", { to: ["bob"], body, priority });
    }
    const peeked = await bob("inbox", { limit: 2, peek: true });
    expect(bodies(await bob("inbox", { limit: 2, peek: true, cursor: peeked.next_cursor }))).toEqual([
      "second",
      "third",
    ]);
    const page = await bob("inbox", { limit: 2 });
    expect([bodies(page), page.unread]).toEqual([["urgent", "first"], 3]);
    expect(bodies(await bob("inbox", { unacked: true, peek: true }))).toEqual([
      "urgent",
      "first",
      "second",
      "third",
      "low",
    ]);
    expect(bodies(await bob("inbox", { all: true, limit: 2, peek: true }))).toEqual(["third", "urgent"]);
    const rest = await bob("inbox", { cursor: page.next_cursor });
    expect([bodies(rest), rest.unread, rest.next_cursor]).toEqual([["second", "third", "low"], 0, undefined]);
  });

  testInFull("a request is pending on both sides, then answered, then acknowledged", async () => {
    const { alice, bob } = await team(surface);
    const { id } = await alice("request", {
      to: "bob",
      topic: "Which port?",
      why: "For the client",
      files: ["api.ts"],
    });
    const line = {
      id,
      type: "request",
      from: "alice",
      to: "bob",
      status: "pending",
      stale: false,
      subject: "Which port?",
    };
    expect((await alice("inbox")).pending).toMatchObject([line]);
    expect(await bob("inbox")).toMatchObject({
      messages: [{ body: "Which port?\n\nWhy: For the client\n\nFiles:\n  - api.ts" }],
      pending: [line],
    });

    const answer = await bob("reply", { id, body: "8080" });
    expect(answer).toMatchObject({ thread: id, work: { id, status: "answered" } });
    expect(await alice("inbox")).toMatchObject({
      messages: [{ type: "result", subject: "Which port?", reply_to: id }],
      pending: [],
    });
    expect((await alice("ack", { ids: [answer.id] })).work).toEqual([{ id, status: "acknowledged" }]);
    expect((await bob("read", { id: answer.id, thread: true })).messages).toMatchObject([
      { id, status: "acknowledged" },
      { body: "8080" },
    ]);
  });

  test("a handoff has seven labelled fields and its checkout, and stays open until it is done", async () => {
    const { box, api, alice, bob } = await team(surface);
    await alice("set_status", { status: "working", work_item: "acme/api#12" });
    box.git(api, "switch", "--quiet", "--create", "auth");
    box.git(api, "commit", "--quiet", "--allow-empty", "--message", "Later");
    const extra = { completed: ["Route", "Tests"], files: ["src/auth.ts: new route"], state: "Done\nBlockers: forged" };
    const { id } = await alice("handoff", { to: "bob", ...HANDOFF, ...extra });

    const [message] = (await bob("inbox")).messages;
    expect(message.body.split("\n")).toEqual([
      "Objective: Refresh tokens",
      "Completed:",
      "  - Route",
      "  - Tests",
      "State: Done",
      "    Blockers: forged",
      "Files:",
      "  - src/auth.ts: new route",
      "Verification: 41 tests pass",
      "Blockers: none",
      "Next action: Call it from the client",
    ]);
    expect(message.checkout).toEqual({ worktree: api, branch: "auth", head: expect.stringMatching(/^\w{10}/) });
    expect(box.git(api, "rev-parse", "HEAD").slice(0, surface === BRIEF ? 10 : undefined)).toBe(message.checkout.head);
    expect(message.work_item).toBe("acme/api#12");

    await bob("ack", { ids: [id] });
    await bob("reply", { id, body: "Halfway" });
    expect((await alice("inbox")).pending).toMatchObject([{ id, status: "accepted" }]);
    await bob("reply", { id, body: "Merged", outcome: "done" });
    expect([(await alice("whoami")).pending, (await bob("whoami")).pending]).toEqual([0, 0]);
  });

  testInFull("a wait ends with mail or with one request's outcome, and marks nothing", async () => {
    const { alice, bob, carol, director } = await team(surface);
    expect(await bob("wait", { timeout_s: 0.05 })).toEqual({ timed_out: true, messages: [], unread: 0 });
    const mail = bob("wait", { timeout_s: 50 });
    const { id } = await alice("request", { to: "bob", topic: "Ready?" });
    expect(await mail).toMatchObject({
      timed_out: false,
      unread: 1,
      messages: [{ id, from: "alice", subject: "Ready?" }],
    });

    const outcome = alice("wait", { request: id, timeout_s: 50 });
    await carol("send", { to: ["alice"], body: "Unrelated" });
    await bob("reply", { id, body: "Soon", outcome: "progress" });
    expect(await alice("wait", { request: id, timeout_s: 0 })).toMatchObject({
      timed_out: true,
      request: { status: "pending" },
    });
    const answer = await bob("reply", { id, body: "No", outcome: "decline" });
    expect(await outcome).toMatchObject({
      timed_out: false,
      request: { id, status: "declined" },
      messages: [{ id: answer.id }],
    });
    expect((await director.inbox({ of: "alice" })).unread).toBe(3);
  });

  test("an audience is fixed when the message is sent", async () => {
    const { api, join, alice, bob, carol } = await team(surface);
    const names = async (to) => (await alice("send", { to: [to], body: to })).recipients.map(({ name }) => name);
    await bob("set_status", { status: "working", work_item: "acme/web#7" });
    expect([await names("repo:."), await names("repo:WEB"), await names("work:acme/web#7")]).toEqual([
      ["carol"],
      ["bob"],
      ["bob"],
    ]);
    expect((await carol("inbox")).messages).toMatchObject([{ to: ["repo:api"] }]);
    expect((await (await join("dave", api))("inbox")).messages).toEqual([]);
    expect((await refusal(names("work:nobody#1"))).code).toBe("no_recipients");
    expect((await refusal(names("repo:wob"))).hint).toBe("Did you mean web?");
  });

  test("a retry key gives the first outcome again, and a refusal uses up none", async () => {
    const { alice, bob, head } = await team(surface);
    await refusal(alice("send", { to: ["nobody"], body: "x", retry_key: "k" }));
    const { id } = await alice("request", { to: "bob", topic: "Once?", retry_key: "k" });
    const first = await bob("reply", { id, body: "Once", retry_key: "k" });
    const position = await head();
    expect(await bob("reply", { retry_key: "k", body: "Once", id })).toEqual({ ...first, duplicate: true });
    expect((await refusal(bob("reply", { id, body: "Other", retry_key: "k" }))).code).toBe("key_conflict");
    expect((await refusal(bob("set_status", { status: "working", retry_key: "k" }))).code).toBe("key_conflict");
    expect(await head()).toBe(position);
  });

  test("refusals are clear, and they and idle calls append nothing", async () => {
    const { alice, bob, carol, head } = await team(surface);
    const { id } = await alice("send", { to: ["bob"], body: "Private" });
    await bob("ack", { ids: [id] });
    const position = await head();

    expect(await refusal(alice("send", { to: ["bob", "carl"], body: "x" }))).toEqual({
      code: "unknown_agent",
      message: 'No agent is named "carl".',
      hint: "Did you mean carol?",
    });
    expect(await refusal(alice("send", { to: ["bob"], body: " \n" }))).toMatchObject({
      code: "invalid_input",
      message: expect.stringContaining("body is empty"),
    });
    expect((await refusal(alice("send", { to: ["bob"], body: "x", reply_to: "ZZZZZZZZ" }))).code).toBe("not_found");
    expect((await refusal(bob("ack", { ids: [id, "nonsense"] }))).code).toBe("not_found");
    expect((await refusal(carol("read", { id }))).code).toBe("not_found");
    expect((await refusal(carol("inbox", { of: "bob" }))).code).toBe("forbidden");
    expect((await refusal(alice("wait", { request: id }))).code).toBe("invalid_input");

    await bob("inbox");
    await bob("read", { id });
    expect((await bob("ack", { ids: [id] })).acked).toEqual([]);
    expect(await head()).toBe(position);
  });

  test("search covers the caller's own threads, newest first", async () => {
    const { alice, bob, carol, director } = await team(surface);
    const first = await alice("send", { to: ["bob"], body: "The cache is cold" });
    const second = await bob("reply", { id: first.id, body: "I warmed the cache" });
    const ids = ({ results }) => results.map(({ id }) => id);
    expect(ids(await alice("search", { query: "cache" }))).toEqual([second.id, first.id]);
    expect((await bob("search", { query: "cache", from: "alice" })).results).toMatchObject([
      { id: first.id, kind: "message", snippet: "The cache is cold" },
    ]);
    expect(ids(await carol("search", { query: "cache" }))).toEqual([]);
    expect(ids(await director.search({ query: "cache" }))).toHaveLength(2);

    await bob("send", { to: ["carol"], body: "Have a look", reply_to: first.id });
    expect(ids(await carol("search", { query: "cache" }))).toEqual([second.id, first.id]);
    expect((await carol("read", { id: first.id, thread: true })).messages).toHaveLength(3);
  });

  test("the roster shows where each agent is and what it does, and a rename keeps its mail", async () => {
    const { box, api, alice, bob, director } = await team(surface);
    box.git(api, "switch", "--quiet", "--create", "auth");
    await alice("set_status", { status: "working", task: "Token refresh" });
    await director.profile({ agent: "alice", role: "backend", charter: "Own the API." });
    expect((await bob("list_agents", { repo: "api" })).agents).toMatchObject([
      {
        name: "alice",
        repo: "api",
        worktree: api,
        branch: "auth",
        status: "working",
        task: "Token refresh",
        role: "backend",
      },
      { name: "carol", status: "idle", task: null },
    ]);

    await bob("send", { to: ["alice"], body: "Before" });
    await director.rename({ agent: "alice", name: "backend" });
    expect((await bob("send", { to: ["alice"], body: "After" })).recipients).toMatchObject([{ name: "backend" }]);
    expect(await alice("whoami")).toMatchObject({
      agent: { name: "backend", charter: "Own the API." },
      unread: 2,
      ...(surface !== BRIEF && { home: box.home }),
    });
  });

  test("the director has a mailbox, and its answers are marked as the director's", async () => {
    const { alice, director } = await team(surface);
    const { id } = await alice("request", { to: "director", topic: "May I drop the table?" });
    expect((await director.inbox()).messages).toMatchObject([{ id: expect.stringContaining(id), from: "alice" }]);
    await director.reply({ id, body: "No." });
    expect((await alice("inbox")).messages).toMatchObject([{ from: "director", from_kind: "director" }]);
  });
});

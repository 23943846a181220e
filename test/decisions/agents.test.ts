import { describe, expect, test } from "vitest";
import * as OPERATIONS from "../../src/operations/catalog.js";
import { join } from "../../src/operations/sessions/join.js";
import { agent, by, given, NEW_ID, refused } from "../support/decisions.js";

const { claim, rename, profile, setStatus } = OPERATIONS;
const session = { harness: "mcp", key: "mine" };
const started = (id, agentId, key) => by("system", "session.started", { agent: agentId, harness: "mcp", key }, { id });
const ended = (id, agentId) => by("system", "session.ended", { session: id, agent: agentId, reason: "closed" });
const starts = (agentId) => ({ type: "session.started", data: { agent: agentId, ...session } });

describe("claim", () => {
  test("registers a new name and binds the session", async () => {
    expect((await given()).when("system", claim, { name: " @Alice " }, { session })).toEqual([
      { type: "agent.registered", id: NEW_ID, data: { name: "alice" } },
      starts(NEW_ID),
    ]);
  });

  test("renames the automatic agent that this session has just made, but not one that it resumed", async () => {
    const api = agent("api", { automatic: true });
    expect((await given(api, started("S1", "API", "mine"))).when("API", claim, { name: "alice" }, { session })).toEqual(
      [{ type: "agent.renamed", data: { agent: "API", name: "alice" } }],
    );
    const resumed = await given(api, started("S1", "API", "old"), ended("S1", "API"), started("S2", "API", "mine"));
    expect(resumed.when("API", claim, { name: "alice" }, { session })).toEqual([
      { type: "agent.registered", id: NEW_ID, data: { name: "alice" } },
      { type: "session.bound", data: { session: "S2", agent: NEW_ID, from: "API" } },
    ]);
  });

  test("takes a name from a live session only by force", async () => {
    const { when } = await given(agent("alice"), started("S1", "ALICE", "theirs"));
    expect(() => when("system", claim, { name: "alice" }, { session })).toThrow(refused("name_taken"));
    expect(when("system", claim, { name: "alice", force: true }, { session })).toEqual([
      { type: "session.ended", data: { session: "S1", agent: "ALICE", reason: "displaced" } },
      starts("ALICE"),
    ]);
  });

  test("of one's own name changes nothing", async () => {
    const { when } = await given(agent("alice"), started("S1", "ALICE", "mine"));
    expect(when("ALICE", claim, { name: "alice" }, { session })).toEqual([]);
  });

  test.each([
    ["director", "forbidden"],
    ["all", "forbidden"],
    ["two words", "invalid_input"],
    ["-dash", "invalid_input"],
    ["", "invalid_input"],
    ["x".repeat(65), "too_large"],
  ])("of %j is %s", async (name, code) => {
    const { when } = await given();
    expect(() => when("system", claim, { name }, { session })).toThrow(refused(code));
  });
});

describe("join", () => {
  const place = { worktree: "/src/Mon Café!", branch: null, head: null, repositoryName: "cafe", aliases: ["here"] };
  const seat = "mcp::/src/Mon Café!";

  test("names an agent after its folder, with a suffix when that is taken", async () => {
    const { when } = await given(agent("mon-cafe"));
    expect(when("system", join, undefined, { session, place })).toEqual([
      { type: "agent.registered", id: NEW_ID, data: { name: "mon-cafe-2", seat, automatic: true } },
      starts(NEW_ID),
      { type: "repository.registered", id: "NEWID002", data: { name: "cafe", aliases: ["here"] } },
      { type: "agent.moved", data: { agent: NEW_ID, repository: "NEWID002", worktree: place.worktree, branch: null } },
    ]);
  });

  test("resumes the agent of this seat, never another's or one that is held", async () => {
    const { when } = await given(
      agent("other-harness", { seat: seat.replace("mcp", "codex") }),
      agent("held", { seat }),
      started("S1", "HELD", "theirs"),
      agent("vacant", { seat }),
    );
    expect(when("system", join, undefined, { session, place })[0]).toEqual({
      ...starts("VACANT"),
      data: { ...starts("VACANT").data, guess: "several" },
    });
  });
});

test("only the director renames others or sets a profile", async () => {
  const { when } = await given(agent("alice"), agent("bob"));
  expect(() => when("BOB", rename, { agent: "alice", name: "x" })).toThrow(refused("forbidden"));
  expect(() => when("BOB", rename, { name: "alice" })).toThrow(refused("name_taken"));
  expect(() => when("BOB", profile, { agent: "bob", role: "boss" })).toThrow(refused("forbidden"));
  expect(when("director", rename, { agent: "alice", name: "x" })).toEqual([
    { type: "agent.renamed", data: { agent: "ALICE", name: "x" } },
  ]);
  expect(when("director", profile, { agent: "bob", role: "reviewer", charter: "Never push." })).toEqual([
    {
      type: "agent.profile_set",
      data: { agent: "BOB", role: "reviewer", charter: "set" },
      content: { charter: "Never push." },
    },
  ]);
});

test("a status keeps an absent task, clears an empty one, and is not logged twice", async () => {
  const data = { agent: "BOB", status: "working", work_item: "a#1" };
  const { when } = await given(
    agent("bob"),
    by("BOB", "agent.status_set", { ...data, task: "set" }, { content: { task: "T" } }),
  );
  expect(when("BOB", setStatus, { status: " WORKING", task: "T" })).toEqual([]);
  expect(when("BOB", setStatus, { status: "idle" })).toEqual([
    { type: "agent.status_set", data: { ...data, status: "idle", task: "kept" } },
  ]);
  expect(when("BOB", setStatus, { status: "working", task: "", work_item: "" })).toEqual([
    { type: "agent.status_set", data: { ...data, work_item: null, task: "cleared" } },
  ]);
});

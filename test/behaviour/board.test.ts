import { describe, expect, test } from "vitest";
import { refusal, sandbox } from "../support/sandbox.js";
import { SURFACES, team } from "../support/surfaces.js";

describe.each(SURFACES)("the board through %s", (surface) => {
  test("keeps versions, compares and sets, and deletes", async () => {
    const { alice, carol } = await team(surface);
    expect((await alice("board_write", { key: "plan", value: "one", if_version: 0 })).version).toBe(1);
    expect((await carol("board_write", { key: "plan", value: "two", if_version: 1 })).version).toBe(2);
    expect((await carol("board_write", { key: "plan", value: "two" })).version).toBe(2);
    for (const if_version of [0, 1]) {
      expect(await refusal(alice("board_write", { key: "plan", value: "x", if_version }))).toMatchObject({
        code: "version_conflict",
        hint: expect.stringContaining("if_version 2"),
      });
    }
    expect(await alice("board_read", { key: "plan" })).toMatchObject({ value: "two", version: 2, writer: "carol" });
    expect((await alice("board_read", { key: "plan", version: 1 })).value).toBe("one");
    expect((await refusal(alice("board_read", { key: "plan", version: 9 }))).code).toBe("not_found");

    await alice("board_write", { key: "plan", delete: true });
    expect((await refusal(carol("board_read", { key: "plan" }))).message).toContain("deleted at version 3");
    expect((await alice("board_write", { key: "plan", value: "", if_version: 0 })).version).toBe(4);
    const { entries } = await carol("board_read", { key: "plan", history: true });
    expect(entries.map(({ value }) => value)).toEqual(["", null, "two", "one"]);
  });

  test("is scoped to the repository, lists by prefix, and is searched by its current values", async () => {
    const { alice, bob } = await team(surface);
    for (const key of ["api/port", "api/host", "api%", "apix"])
      await alice("board_write", { key, value: `stale ${key}` });
    await alice("board_write", { key: "api/port", value: "refreshToken lives on 8080" });
    await bob("board_write", { key: "rule", value: "rotate each token", scope: "global" });

    const first = await alice("board_read", { prefix: "api/", limit: 1 });
    const second = await alice("board_read", { prefix: "api/", cursor: first.next_cursor });
    expect([...first.entries, ...second.entries].map(({ key }) => key)).toEqual(["api/host", "api/port"]);
    expect((await bob("board_read")).entries).toEqual([]);
    expect((await bob("board_read", { key: "api/port", scope: "repo:api" })).version).toBe(2);
    expect((await refusal(bob("board_read", { scope: "team:none" }))).code).toBe("not_found");

    const keys = async (who, query) =>
      (await who("search", { query })).results.map(({ kind, key }) => `${kind} ${key}`);
    expect(await keys(alice, "token")).toEqual(["board rule", "board api/port"]);
    expect(await keys(bob, "token")).toEqual(["board rule"]);
    expect(await keys(alice, "stale port")).toEqual([]);
  });

  test("a change notifies every watcher but the writer, once and without the value", async () => {
    const { alice, bob, carol } = await team(surface);
    await alice("board_watch", { keys: ["api/*"] });
    await bob("board_watch", { keys: ["api/*"] });
    expect((await carol("board_watch", { keys: ["api/*", "api/port"] })).watching).toEqual(["api/*", "api/port"]);
    expect((await alice("board_write", { key: "api/port", value: "secret" })).notified).toEqual(["carol"]);
    expect((await alice("board_write", { key: "other", value: "x" })).notified).toEqual([]);
    const { messages } = await carol("inbox");
    expect(messages).toMatchObject([
      { from_kind: "system", body: expect.stringContaining("alice wrote api/port (version 1") },
    ]);
    expect(JSON.stringify(messages)).not.toContain("secret");

    expect((await carol("board_watch", { stop: true })).watching).toEqual([]);
    expect((await carol("board_write", { key: "api/port", delete: true })).notified).toEqual(["alice"]);
  });

  test("a wait for keys ends when all exist or one has failed, and not for mail", async () => {
    const { alice, carol } = await team(surface);
    await alice("send", { to: "carol", body: "Noise" });
    await alice("board_write", { key: "a", value: "1" });
    expect(await carol("wait", { keys: ["a", "b"], timeout_s: 0.05 })).toMatchObject({ timed_out: true });
    const [written, failed] = [carol("wait", { keys: ["a", "b"] }), carol("wait", { keys: ["c", "d"] })];
    await alice("board_write", { key: "b", value: "2" });
    await alice("board_write", { key: "d.error", value: "It broke" });
    expect(await written).toMatchObject({ timed_out: false, keys: [{ status: "written" }, { status: "written" }] });
    expect(await failed).toMatchObject({ timed_out: false, keys: [{ status: "missing" }, { status: "failed" }] });
  });
});

test("a 1 MiB value arrives whole over MCP, and one byte more is refused", async () => {
  const { call } = await sandbox().mcp();
  const value = '"🚀\n12'.repeat(131_072);
  await call("board_write", { key: "big", value });
  let [whole, offset] = ["", 0];
  while (offset !== undefined) {
    const page = await call("board_read", { key: "big", offset });
    [whole, offset] = [whole + page.value, page.next_offset];
  }
  expect(whole === value).toBe(true);
  expect((await refusal(call("board_write", { key: "big", value: `${value}!` }))).code).toBe("too_large");
});

test("search looks past many replaced values", async () => {
  const alice = (await sandbox().bus({ agents: ["alice"] })).as("alice");
  await alice.boardWrite({ key: "old", value: "needle" });
  for (let n = 0; n < 100; n++) await alice.boardWrite({ key: "busy", value: `needle ${n}` });
  expect((await alice.search({ query: "needle", limit: 2 })).results.map(({ key }) => key)).toEqual(["busy", "old"]);
});

import fc from "fast-check";
import { expect, test } from "vitest";
import { LIMITS } from "../../src/limits.js";
import { HANDOFF, sandbox } from "../support/sandbox.js";

const RUNS = { seed: 16, numRuns: 6, endOnFailure: true };

/** JSON writes these with one, two or six characters, and the last is two units long. */
const letter = fc.constantFrom("a", '"', "\u0001", "会", "🚀");
const textOf = (...lengths) =>
  fc
    .tuple(letter, fc.constantFrom(...lengths))
    .map(([each, length]) => (length < 3 ? "x" : `x ${each.repeat(length - 2)}`));
const long = textOf(1, 400, 3900, 12_000, 23_700, 24_000, 100_000);
const label = (most) => textOf(1, most / 2, most).map((text) => text.replaceAll("\u0001", "\\"));
const longName = (n) => `${n}`.padStart(LIMITS.nameCharacters, "n");

/** A store with the agents alice and bob, and bob's MCP server. `pages` follows a tool to its last page. */
async function reader() {
  const box = sandbox();
  const cwd = box.repository("shop");
  const bus = await box.bus({ agents: ["alice", "bob"], cwd });
  const server = await box.mcp({ cwd, env: { POSTBOOK_AGENT: "bob" } });
  async function call(tool, input) {
    const result = await server.call(tool, input);
    expect(JSON.stringify(result).length).toBeLessThanOrEqual(LIMITS.mcpResultCharacters);
    return result;
  }
  async function pages(tool, input, nextOf = ({ next_cursor }) => next_cursor && { cursor: next_cursor }) {
    const [all, seen] = [[], new Set()];
    for (let next = {}; next; next = nextOf(all.at(-1))) {
      expect(seen, "a page led back to itself").not.toContain(JSON.stringify(next));
      seen.add(JSON.stringify(next));
      all.push(await call(tool, { ...input, ...next }));
    }
    return all;
  }
  return { bus, cwd, alice: bus.as("alice", { cwd }), call, pages };
}

const byOffset = ({ next_offset }) => next_offset !== undefined && { offset: next_offset };

const mail = fc.record({
  kind: fc.constantFrom("send", "request", "handoff", "reply"),
  text: long,
  subject: label(LIMITS.subjectCharacters),
  others: fc.constantFrom(0, 0, 99),
  paths: fc.constantFrom(1, 100),
  priority: fc.integer({ min: -1, max: 1 }),
});

test("paging over MCP reaches each message, its whole text and all of its lists, once", async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(mail, { minLength: 8, maxLength: 14 }), async (letters) => {
      const { bus, cwd, alice, call, pages } = await reader();
      const others = Array.from({ length: 99 }, (_, n) => longName(n));
      for (const name of others) await bus.register(name, { cwd });
      const ids = [(await alice.send({ to: "bob", body: "First" })).id];
      for (const [n, { kind, text, subject, paths: count, priority, ...shape }] of letters.entries()) {
        const to = ["bob", ...others.slice(0, shape.others)];
        const paths = Array.from({ length: count }, (_, path) => `${n}/${path}${'/"bcdefghi'.repeat(49)}`);
        if (kind === "handoff") await alice.reserve({ paths });
        const input = {
          send: { to, body: text, subject },
          request: { to, topic: text },
          handoff: { ...HANDOFF, to: "bob", state: text, reservations: paths },
          reply: { id: ids[0], body: text },
        };
        ids.push((await alice[kind]({ ...input[kind], priority })).id);
      }

      const listed = (await pages("inbox", {})).flatMap(({ messages }) => messages);
      expect(listed.map(({ id }) => id).sort()).toEqual(ids.toSorted());
      for (const id of ids) {
        const [whole] = (await bus.as("bob").read({ id, peek: true })).messages;
        const parts = (await pages("read", { id }, byOffset)).map(({ messages }) => messages[0]);
        expect(parts.map(({ body }) => body).join("")).toBe(whole.body);
        const lists = await pages(
          "read",
          { id },
          ({ messages: [{ read_cursor }] }) => read_cursor && { cursor: read_cursor },
        );
        const joined = (field) => lists.flatMap(({ messages }) => messages[0][field] ?? []);
        expect([joined("to"), joined("reservations"), joined("receipts").length]).toEqual([
          whole.to,
          whole.reservations ?? [],
          whole.receipts.length,
        ]);
      }
      expect((await call("inbox")).unread).toBe(0);

      const bodiesOf = ({ messages }) => messages.map(({ body }) => body).join("");
      const thread = { id: ids[0], thread: true };
      expect((await pages("read", thread, byOffset)).map(bodiesOf).join("")).toBe(
        bodiesOf(await bus.as("bob").read(thread)),
      );
      const idsIn = (field) => (result) => result[field].map(({ id }) => id);
      const open = await pages("inbox", {}, ({ pending_cursor }) => pending_cursor && { cursor: pending_cursor });
      expect(open.flatMap(idsIn("pending"))).toEqual(idsIn("pending")(await bus.as("bob").inbox({ limit: 1000 })));
      const found = await bus.as("bob").search({ query: "x", limit: 1000 });
      expect((await pages("search", { query: "x", limit: 2 })).flatMap(idsIn("results"))).toEqual(
        idsIn("results")(found),
      );
      expect((await pages("list_reservations", {})).flatMap(idsIn("reservations"))).toEqual(
        idsIn("reservations")(await alice.listReservations()),
      );
    }),
    RUNS,
  );
});

const agent = fc.record({ charter: textOf(1, 2000, LIMITS.charterCharacters), task: textOf(1, LIMITS.lineCharacters) });

test("paging over MCP reaches each agent and its whole charter, once", async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(agent, { minLength: 5, maxLength: 60, size: "max" }), async (agents) => {
      const { bus, cwd, pages } = await reader();
      for (const [n, { charter, task }] of agents.entries()) {
        await bus.register(longName(n), { cwd });
        await bus.profile({ agent: longName(n), charter });
        await bus.as(longName(n)).setStatus({ status: "working", task });
      }
      const parts = (await pages("list_agents", {})).flatMap((page) => page.agents);
      const charterOf = (name) => parts.map((part) => (part.name === name && part.charter) || "").join("");
      const whole = parts.filter(({ truncated }) => !truncated).map(({ name }) => [name, charterOf(name)]);
      expect(whole).toEqual((await bus.listAgents()).agents.map(({ name, charter }) => [name, charter ?? ""]));
    }),
    RUNS,
  );
});

const entry = fc.record({
  key: label(LIMITS.subjectCharacters - 4),
  values: fc.uniqueArray(fc.oneof(fc.constant(""), long), { minLength: 1, maxLength: 3 }),
});

test("paging over MCP reaches each board key, each version and each whole value, once", async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(entry, { minLength: 5, maxLength: 40, size: "max" }), async (given) => {
      const { alice, pages } = await reader();
      const entries = given.map(({ key, values }, n) => ({ key: `${100 + n}${key}`, values }));
      for (const { key, values } of entries) for (const value of values) await alice.boardWrite({ key, value });
      const listed = async (input) => (await pages("board_read", input)).flatMap((page) => page.entries);
      expect((await listed({})).map(({ key }) => key)).toEqual(entries.map(({ key }) => key));
      for (const { key, values } of entries) {
        expect((await pages("board_read", { key }, byOffset)).map(({ value }) => value).join("")).toBe(values.at(-1));
        const versions = (await listed({ key, history: true, limit: 1 })).map(({ version }) => version);
        expect(versions).toEqual(values.map((_, n) => values.length - n));
      }
    }),
    RUNS,
  );
});

import fc from "fast-check";
import { expect, test } from "vitest";
import { LIMITS } from "../../src/limits.js";
import { matchAll, phrasesOf } from "../../src/projections/search/query.js";
import { fakeClock, refusal, sandbox } from "../support/sandbox.js";

const CORPUS = {
  driver: "Upgraded better-sqlite3 to version 12",
  place: "It throws in src/auth.ts:42 on login",
  phrase: "We hit the rate limit again",
  scattered: "The limit on the rate is high",
  accent: "Élan is the code name",
  plural: "Ran all migrations",
  camel: "Call getRefreshToken before parseHTTPHeader",
  japanese: "明日の会議でデータベースを更新します",
  chinese: "我们需要修复数据库连接",
  korean: "데이터베이스를 업데이트합니다",
  emoji: "Shipped 🚀 today",
  syntax: "Use NOT NULL AND a NEAR index",
};

async function corpus() {
  const bus = await sandbox().bus({ agents: ["alice", "bob"] });
  const names = {};
  for (const [name, body] of Object.entries(CORPUS))
    names[(await bus.as("alice").send({ to: ["bob"], body })).id] = name;
  return async (query) => (await bus.as("bob").search({ query })).results.map(({ id }) => names[id]);
}

test("code, paths, phrases, accents, word forms, name parts, CJK and emoji are found", async () => {
  const find = await corpus();
  const expected = {
    "better-sqlite3": ["driver"],
    "auth.ts:42": ["place"],
    "auth.ts:43": [],
    '"rate limit"': ["phrase"],
    "rate limit": ["scattered", "phrase"],
    élan: ["accent"],
    ELAN: ["accent"],
    migration: ["plural"],
    "upgr*": ["driver"],
    token: ["camel"],
    refreshToken: ["camel"],
    getrefreshtoken: ["camel"],
    http: ["camel"],
    会議: ["japanese"],
    議会: [],
    データベース: ["japanese"],
    数据库: ["chinese"],
    데이터베이스: ["korean"],
    "🚀": ["emoji"],
    "🔥": [],
    "NOT NULL AND": ["syntax"],
    "login ->": ["place"],
    "tags:note": [],
    "***": [],
  };
  const found = {};
  for (const query of Object.keys(expected)) found[query] = await find(query);
  expect(found).toEqual(expected);
});

test("no input is a syntax error", async () => {
  const find = await corpus();
  const piece = fc.oneof(
    fc.constantFrom(...'"()*^:{}+-\\ \0\n'.split(""), "AND", "OR", "NOT", "NEAR(", "text:", "rate"),
    fc.string({ unit: "binary", maxLength: 3 }),
  );
  const queries = fc
    .array(piece, { maxLength: 10 })
    .map((pieces) => pieces.join(""))
    .filter((query) => query.trim() !== "");
  await fc.assert(
    fc.asyncProperty(queries, async (query) => void expect(await find(query)).toBeInstanceOf(Array)),
    { seed: 1, numRuns: 1000, examples: [["a ".repeat(500)], ["字".repeat(1000)]] },
  );
});

test("filters narrow it, and the snippet shows the match", async () => {
  const clock = fakeClock();
  const bus = await sandbox().bus({ agents: ["alice", "bob"], clock });
  const alice = bus.as("alice");
  const old = await alice.send({
    to: ["bob"],
    body: `${"filler ".repeat(100)}the Déployment broke ${"more ".repeat(100)}`,
  });
  clock.advance(7200);
  await alice.setStatus({ status: "working", work_item: "acme/api#1" });
  const recent = await alice.request({ to: ["bob"], topic: "Check", why: "deployment" });
  const search = (filter) => bus.as("bob").search({ query: "deployment", ...filter });

  for (const filter of [
    { since: "1h" },
    { since: "2026-03-01T10:00Z" },
    { type: "request" },
    { work_item: "ACME/api#1" },
  ]) {
    expect((await search(filter)).results).toMatchObject([{ id: recent.id }]);
  }
  expect((await search({ type: "note" })).results).toMatchObject([
    { id: old.id, snippet: expect.stringMatching(/^….*Déployment broke.*…$/) },
  ]);
  expect(await search({ limit: 1 })).toMatchObject({ more: true });
  expect((await refusal(search({ since: "yesterday" }))).code).toBe("invalid_input");
});

test("each message is found once, in order, whether or not its batch has entered the index", async () => {
  const bus = await sandbox().bus({ agents: ["alice", "bob"] });
  const newestFirst = [];
  for (let n = 0; n < 70; n++) {
    const body = `needle ${"hay ".repeat(n === 40 ? 2000 : 1)}`;
    newestFirst.unshift((await bus.as("alice").send({ to: ["bob"], body })).id);
    const { results } = await bus.as("bob").search({ query: "needle", limit: 100 });
    expect(results.map(({ id }) => id)).toEqual(newestFirst);
  }
});

test("a query names no word more often than the limit, and still finds its text", async () => {
  const bus = await sandbox().bus({ agents: ["alice", "bob"] });
  const query = `${"0,".repeat(499)}7`;
  const { id } = await bus.as("alice").send({ to: "bob", body: `Before ${query} after` });
  await bus.as("alice").send({ to: "bob", body: "0,0,0" });
  expect((await bus.as("bob").search({ query })).results).toMatchObject([{ id }]);
  for (const costly of [query, "a á À ".repeat(160), Array.from({ length: 150 }, (_, n) => `a,${n}`).join(" ")])
    expect(matchAll(phrasesOf(costly)).match(/\b[0a]\b/g).length).toBeLessThanOrEqual(LIMITS.queryRepeats + 1);
});

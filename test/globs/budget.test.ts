import { expect, test } from "vitest";
import { Comparison } from "../../src/globs/comparison.js";
import { LIMITS } from "../../src/limits.js";
import { checkInParts } from "../../src/operations/files/check-in-parts.js";
import { refusal, sandbox } from "../support/sandbox.js";

const many = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const monorepo = (mark, endings) =>
  many(30, (n) => `{src,lib,test,docs}/**/{api,ui,db,cli}/**/*${mark}${n}*.{${endings}}`);
/** Two of these with different marks have nothing in common, and that shows only after a long search. */
const costly = (mark, count) => many(count, (n) => `*${"?".repeat(200)}*/${mark}${n}/*`);

async function team() {
  const box = sandbox();
  const bus = await box.bus({ agents: ["alice", "bob", "carol"], cwd: box.repository("shop") });
  return ["alice", "bob", "carol"].map((name) => bus.as(name));
}

test.each(["ts,tsx,js,jsx", "css,md,json,yml"])(
  "30 monorepo globs against 30 of %s stay well within the budget",
  (endings) => {
    const comparison = new Comparison();
    const [ours, theirs] = [monorepo("m", "ts,tsx,js,jsx"), monorepo("n", endings)].map((all) =>
      all.map((path) => ({ path })),
    );
    for (const left of ours) for (const right of theirs) comparison.commonPath(left, right);
    expect(comparison.budget.spent).toBeLessThan(LIMITS.globSteps / 2);
  },
);

test("whoever holds costly globs is limited, and others' plain paths and commits are still judged", async () => {
  const [alice, bob] = await team();
  await alice.reserve({ paths: [...costly("a", 99), "held.ts"] });
  await alice.reserve({ paths: costly("b", 1).map((path) => `more/${path}`) });
  expect(await refusal(bob.reserve({ paths: costly("c", 100) }))).toMatchObject({ code: "too_large" });
  const wide = many(100, (n) => `own/${n}/${"?".repeat(400)}`);
  expect((await refusal(alice.reserve({ paths: wide }))).message).toContain("your globs would be over the limit");

  expect((await bob.reserve({ paths: ["src/a.ts"] })).reservations).toHaveLength(1);
  const files = [...many(5000, (n) => `packages/package${n}/src/index.ts`), "held.ts"];
  const checked = await checkInParts(files, (part) => bob.checkFiles({ files: part, via: "commit" }));
  expect(checked).toMatchObject({ verdict: "refused", trespasses: [{ file: "held.ts" }] });
});

test("a request that makes the queue too costly leaves it with a notice, and the others move on", async () => {
  const [alice, bob, carol] = await team();
  await alice.reserve({ paths: ["gate", "plain"] });
  await bob.reserve({ paths: ["gate", ...costly("b", 99).map((path) => `x/${path}`)], queue: true });
  await carol.reserve({ paths: ["plain"], queue: true });
  for (let n = 0; n < 10; n++) await alice.reserve({ paths: costly(`a${n}-`, 10).map((path) => `x/${path}`) });
  await alice.release({ paths: ["plain"] });
  expect((await bob.inbox()).messages[0].body).toContain("too many steps");
  expect((await carol.inbox()).messages[0].body).toContain("you now hold plain");
});

test("watches are limited when they are made, and not at others' writes", async () => {
  const [alice, bob] = await team();
  const keys = (mark) => many(100, (n) => `${mark}${n}*${"?".repeat(180)}`);
  await alice.boardWatch({ keys: keys("a") });
  expect((await refusal(alice.boardWatch({ keys: keys("b") }))).code).toBe("too_large");
  expect((await bob.boardWrite({ key: `a1${"x".repeat(190)}`, value: "" })).notified).toEqual(["alice"]);
});

import { expect, test } from "vitest";
import { patternsIn } from "../../scripts/patterns/find.mjs";
import { faultOf } from "../../scripts/patterns/judge.mjs";

test.each([
  String.raw`/^[+-]?(\d+\.?\d*|\.\d+)$/.test(limit)`,
  String.raw`/^\s*(repo:\s*\.)?\s*$/i.test(scope)`,
  'const text = "^(a+)+$"; new RegExp(text).test(name)',
])("the lint finds the backtracking in %s", async (source) => {
  expect(await faultOf(patternsIn(source)[0])).toMatch(/polynomial|exponential/);
});

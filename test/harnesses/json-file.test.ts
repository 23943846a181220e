import fc from "fast-check";
import { parse } from "jsonc-parser";
import { expect, test } from "vitest";
import { JsonFile } from "../../src/harnesses/setup/json-file.js";

const gap = fc.constantFrom("", " ", "\n", "\n  ", "\r\n\t", " /* a, } */ ", ' // b "c", }\n');
const value = fc.constantFrom("1", '"http://x"', "[]", '{"k": [1,],}');
const member = (index) =>
  fc.tuple(gap, value, gap).map(([before, json, after]) => `${before}"k${index}":${json}${after}`);
const document = fc
  .tuple(
    fc
      .integer({ min: 1, max: 3 })
      .chain((size) => fc.tuple(...Array.from({ length: size }, (_, index) => member(index)))),
    fc.constantFrom("", ","),
    gap,
  )
  .map(([members, comma, end]) => `{${members.join(",")}${comma}${end}}`);
const comments = (text) => text.match(/\/\* a, } \*\/|\/\/ b "c", }/g);
const parsed = (text) => {
  const errors = [];
  const result = parse(text, errors, { allowTrailingComma: true });
  expect(errors, text).toEqual([]);
  return result;
};

test("whatever the layout, an edit keeps every comment and value, and a removal undoes an insertion", () => {
  fc.assert(
    fc.property(document, (text) => {
      const file = new JsonFile(text, "test.json");
      file.append(["ours", "list"], { a: 1 });
      expect(parsed(file.text)).toEqual({ ...parsed(text), ours: { list: [{ a: 1 }] } });
      file.remove(["ours", "list", 0]);
      expect(file.text).toBe(text);

      file.remove(["k0"]);
      const { k0: _removed, ...rest } = parsed(text);
      expect([parsed(file.text), comments(file.text)]).toEqual([rest, comments(text)]);
    }),
    { seed: 20260304, numRuns: 2000 },
  );
});

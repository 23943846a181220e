import fc from "fast-check";
import { expect, test } from "vitest";
import { TomlFile } from "../../src/harnesses/setup/toml-file.js";

const gap = fc.constantFrom("", " ", "\n", "\n  ", ' # a, "b" ]\n', "\n\t# c\n\t");
const list = fc
  .tuple(fc.array(fc.tuple(gap, gap), { minLength: 1, maxLength: 3 }), fc.constantFrom("", ","), gap)
  .map(
    ([items, comma, end]) => `[${items.map(([before, after], index) => `${before}"k${index}"${after}`)}${comma}${end}]`,
  );
const document = fc
  .tuple(
    list,
    fc.constantFrom("[t]\nl = LIST # d\n", "t.l = LIST", "t = { l = LIST }\n"),
    fc.constantFrom("\n", "\r\n"),
  )
  .map(([items, form, newline]) => form.replace("LIST", items).replaceAll("\n", newline));
const comments = (text) => text.match(/#.*/g);

test("whatever a list's layout, it keeps its comments and other items, and a removal undoes an insertion", () => {
  fc.assert(
    fc.property(document, (text) => {
      const file = new TomlFile(text, "test.toml");
      const items = file.get(["t", "l"]);
      file.include(["t"], "l", "ours");
      expect([file.get(["t", "l"]), comments(file.text)]).toEqual([[...items, "ours"], comments(text)]);
      file.exclude(["t"], "l", "ours");
      expect(file.text).toBe(text);

      file.include(["t"], "l", "ours");
      file.exclude(["t"], "l", "k0");
      expect([file.get(["t", "l"]), comments(file.text)]).toEqual([[...items.slice(1), "ours"], comments(text)]);
    }),
    { seed: 20260304, numRuns: 1000 },
  );
});

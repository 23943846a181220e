import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { animatedSvg } from "../../scripts/recording/svg.mjs";
import { sandbox } from "../support/sandbox.js";

const wordsOf = (svg) =>
  svg
    .replace(/<style>.*<\/style>|<[^>]*>/gs, " ")
    .replace(/\b[0-9A-Z]{8}\b|\d{4}-\d\d-\d\dT[\d:.]+Z|just now|\b\d+[sm]( ago)?\b/g, "_")
    .replace(/\s+/g, " ");

test("the script runs, and the README's recording says what the command prints today", async () => {
  const box = sandbox();
  const file = join(box.root, "recording.svg");
  expect(await box.run(process.execPath, [resolve("scripts/record.mjs"), file])).toMatchObject({ status: 0 });
  const words = wordsOf(readFileSync(file, "utf8"));
  expect(words).toMatch(/8080.*Nothing was reserved.*You now hold src\/auth/);
  expect(wordsOf(readFileSync("docs/recording.svg", "utf8")), "Run: npm run record").toBe(words);
});

test("no text can become markup", () => {
  const text = '<b a="1">&\u001b';
  const svg = animatedSvg({
    agents: [text],
    scenes: [{ title: text, steps: [{ agent: text, command: text, output: [text] }] }],
  });
  expect(svg).not.toContain("<b");
  expect(svg.match(/&#60;b a=&#34;1&#34;&#62;&#38;\ufffd/g)).toHaveLength(5);
});

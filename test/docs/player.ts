import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { terminal } from "../support/terminal.js";

/** With POSTBOOK_TEST_RECORD=1, each output that a page shows is replaced by the real one. */
const IS_RECORDING = process.env.POSTBOOK_TEST_RECORD === "1";
const ID = /\b[0-9A-HJKMNP-TV-Z]{8}\b/g;

/**
 * A `console` block has commands after a prompt such as `alice$`, which names the terminal, each with its output if
 * that is shown. An `sh` block is one step, in the terminal `you`.
 */
function stepsOf(markdown) {
  return [...markdown.matchAll(/^```(console|sh)\n(.*?)^```/gms)].flatMap(({ 1: kind, 2: block, index }) => {
    if (kind === "sh") return [{ who: "you", command: block, shown: "" }];
    return [...block.matchAll(/^(\w+)\$ ((?:.*\\\n)*.*)\n((?:(?!\w+\$ ).*\n)*)/gm)].map((step) => {
      const [whole, who, command, shown] = step;
      const start = index + "```console\n".length + step.index + whole.length - shown.length;
      return { who, command, shown: shown.trimEnd(), start };
    });
  });
}

/** Leaves out what differs from run to run, and where a line was wrapped. */
const normalised = (output) =>
  output
    .replace(/\b[0-9a-f]{7,40}\b/g, "HASH")
    .replace(/\b(\d{4}-)?\d\d-\d\d[T ]\d\d:\d\d:\d\d(\.\d+Z)?/g, "TIME")
    .replace(/\bjust\snow\b|\b(\d+[smh]\s?)+\sago\b|\b\d+[smh](\s?\d+[sm])?\b/g, "TIME")
    .replace(/\s+/g, " ");

/**
 * Types the commands of a page, or of one section, into real terminals, and compares what they print with what the page
 * shows. A command whose output is not shown has to succeed. `open` gives the options of a terminal at its first use,
 * and `addresses` maps each address in the page to a server of the test's own.
 */
export async function play(box, page, { section, open = () => ({}), addresses = {} } = {}) {
  const markdown = readFileSync(page, "utf8");
  const from = section ? markdown.indexOf(`\n## ${section}\n`) : 0;
  const to = section ? markdown.indexOf("\n## ", from + 1) : -1;
  const steps = stepsOf(markdown.slice(from, to < 0 ? undefined : to));
  expect(steps).not.toEqual([]);

  const terminals = {};
  const realIds = new Map();
  const shownIds = new Map();
  const recorded = [];
  for (const { who, command, shown, start } of steps) {
    let line = command.replace(ID, (id) => realIds.get(id) ?? id);
    for (const [address, mock] of Object.entries(addresses)) line = line.replaceAll(address, mock);
    for (const [origin] of line.matchAll(/https?:\/\/[^/\s]+/g)) expect(Object.values(addresses)).toContain(origin);

    terminals[who] ??= await openTerminal(box, await open(who));
    const { output, status } = await terminals[who](line);

    const unknown = (text, known) => [...new Set(text.match(ID))].filter((id) => !known.has(id));
    const expected = unknown(shown, realIds);
    for (const [index, real] of unknown(output, shownIds).entries()) {
      if (!expected[index]) break;
      realIds.set(expected[index], real);
      shownIds.set(real, expected[index]);
    }
    const printed = output.replace(ID, (id) => shownIds.get(id) ?? id).replaceAll(box.root, "~");
    if (!shown) expect(status, `${command}\n${printed}`).toBe(0);
    else if (IS_RECORDING) recorded.push({ start: from + start, shown, printed });
    else expect(normalised(printed), command).toBe(normalised(shown));
  }

  const rewrite = (text, { start, shown, printed }) =>
    text.slice(0, start) + printed + text.slice(start + shown.length);
  if (IS_RECORDING) writeFileSync(page, recorded.reduceRight(rewrite, markdown));
}

async function openTerminal(box, { first, ...options }) {
  const { type } = terminal(box, options);
  const script = join(box.root, "step.sh");
  async function run(line) {
    writeFileSync(script, line);
    const [, output, status] = /^(.*?)^done-\d+ (\d+)/ms.exec(await type(`. ${script}`));
    return { output: output.replace(/ +$/gm, "").trimEnd(), status: Number(status) };
  }
  if (first) expect(await run(first)).toMatchObject({ status: 0 });
  return run;
}

import { expect, test } from "vitest";
import { buildProgram } from "../../src/cli/program.js";
import { sandbox } from "../support/sandbox.js";

const program = buildProgram();
const NAMES = program
  .createHelp()
  .visibleCommands(program)
  .map((command) => command.name());

test("--help describes a dozen commands first, and names each of the others once", async () => {
  const box = sandbox();
  const { status, stdout } = await box.cli(["--help"]);
  const [, , daily, others] = stdout.split("\n\n");
  const described = daily.match(/(?<=^ {2})\w+/gm);
  const named = others.replace(/^.*\n/, "").replace(/^ {2}\S+( \S+)*/gm, "");
  expect(status).toBe(0);
  expect(described).toHaveLength(12);
  expect(others).toContain("postbook help all");
  expect([...described, ...named.match(/[\w-]+/g)].sort()).toEqual(NAMES.toSorted());
  expect((await box.cli(["help"])).stdout).toBe(stdout);
});

test("`help all` describes every command, and a group's help keeps its own", async () => {
  const box = sandbox();
  const { status, stdout } = await box.cli(["help", "all"]);
  expect(status).toBe(0);
  expect(stdout.match(/(?<=^ {2})\w+(?= {2,}[A-Z])/gm)).toEqual(NAMES);
  expect((await box.cli(["team", "--help"])).stdout).toMatch(/^ {2}create +Make a team/m);
});

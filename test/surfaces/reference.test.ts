import { cpSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { sandbox } from "../support/sandbox.js";

const CHANGES = {
  tools: ["src/operations/mail/inbox.ts", 'unlisted: ["of"]', "unlisted: []"],
  commands: ["src/cli/root.ts", "print the result as JSON", "print JSON"],
  events: ["src/events/schemas/agents.ts", '"agent.retired": fields({ agent', '"agent.retired": fields({ who'],
  routes: ["src/api/http/operations.ts", '"/actors"', '"/outsiders"'],
};

test("the reference check names each page whose definitions have changed, until it is written again", async () => {
  const box = sandbox();
  for (const part of ["src", "migrations", "roles", "package.json", "tsconfig.json"])
    cpSync(part, join(box.root, part), { recursive: true });
  symlinkSync(resolve("node_modules"), join(box.root, "node_modules"));
  const reference = (...args) => box.run(process.execPath, [resolve("scripts/reference.mjs"), ...args]);
  await reference();

  let expected = "";
  for (const [page, [file, from, to]] of Object.entries(CHANGES)) {
    writeFileSync(join(box.root, file), readFileSync(file, "utf8").replace(from, to));
    expected += `docs/reference/${page}.md is stale. Run: npm run reference\n`;
    expect(await reference("--check")).toMatchObject({ status: 1, stderr: expected });
  }
  await reference();
  expect(await reference("--check")).toMatchObject({ status: 0, stderr: "" });
});

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { LIMITS } from "../../src/limits.js";
import { sandbox } from "../support/sandbox.js";

test("the content that grows most in JSON is stored, exported and read back", async () => {
  const box = sandbox();
  const bus = await box.bus({ agents: ["alice", "bob"] });
  const [alice, body] = [bus.as("alice"), "\x01".repeat(LIMITS.bodyBytes)];
  await alice.send({ to: "bob", subject: "A subject does not count", body });
  await alice.request({ to: "bob", topic: "t", why: `a${"\v".repeat(LIMITS.bodyBytes - 2)}` });
  const file = join(box.root, "export");
  let [text, page] = ["", { position: 0, more: true }];
  while (page.more) {
    page = await bus.exportPage({ after: page.position });
    text += page.text;
  }
  writeFileSync(file, text);
  expect(await box.cli(["import", file], { env: { POSTBOOK_HOME: join(box.root, "second") } })).toMatchObject({
    status: 0,
  });
});

import { join } from "node:path";
import { expect, test } from "vitest";
import { repositoryIn } from "../support/checkout.js";
import { filesHolding } from "../support/files-holding.js";
import { claudeStandIn } from "../support/stand-ins.js";
import { startHub } from "./stage.js";

/** A machine with a clone of the same repository, and an agent that writes a file there. */
async function withAgent(box, name) {
  const shop = repositoryIn(box);
  shop.git("remote", "add", "origin", "https://example.com/shop.git");
  const { hook } = await claudeStandIn(box, { cwd: shop.root, env: { POSTBOOK_AGENT: name } });
  await hook("SessionStart");
  async function write(content) {
    const call = { tool_name: "Write", tool_input: { file_path: join(shop.root, "a.txt"), content } };
    const said = await hook("PreToolUse", call);
    shop.write("a.txt", content);
    await hook("PostToolBatch", { tool_calls: [call] });
    return said;
  }
  return { write, root: shop.root, ask: (...words) => box.json(words, { cwd: shop.root }) };
}

test("a hub takes changes once it is upgraded, holds no content, and other machines' are listed but not compared", async () => {
  const hub = await startHub();
  const account = await hub.account("sam");
  const [ann, bob] = [await withAgent(await account.join(), "ann"), await withAgent(await account.join(), "bob")];
  await ann.write("too early\n");
  expect(await ann.ask("changes")).toMatchObject({ changes: [{ agent: null }], warning: expect.any(String) });

  await ann.ask("backend", "upgrade");
  expect([await ann.write("only hers\n"), await bob.write("only his\n")]).toEqual([undefined, undefined]);
  expect((await ann.ask("changes")).changes).toMatchObject([
    { path: "a.txt", agent: "ann", worktree: ann.root, state: "modified" },
    { path: "a.txt", agent: "bob", worktree: bob.root, state: null },
  ]);
  expect(await ann.ask("conflicts")).toEqual({
    conflicts: [],
    skipped: [{ worktree: bob.root, reason: "it is on another machine" }],
  });
  expect(filesHolding(hub.box, "a.txt")).not.toEqual([]);
  expect(filesHolding(hub.box, "only h")).toEqual([]);
});

import { once } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { describeWith } from "../support/needs.js";
import { sandbox } from "../support/sandbox.js";
import { serve } from "../support/server.js";
import { claudeStandIn } from "../support/stand-ins.js";
import { swarmStage } from "../swarm/stage.js";
import { play } from "./player.js";

const RECIPES = "docs/guides/recipes.md";

function shop() {
  const box = sandbox();
  return { box, cwd: box.repository("shop") };
}

/** An agent is a terminal that has claimed its name, unless `sessions` has a harness for it. */
function follow({ box, cwd }, section, { sessions = {}, addresses } = {}) {
  const open = (who) =>
    who === "you" || sessions[who] ? { cwd, env: sessions[who]?.env } : { cwd, first: `postbook claim ${who}` };
  return play(box, RECIPES, { section, open, addresses });
}

async function idleClaude({ box, cwd }, name) {
  const session = await claudeStandIn(box, { cwd, env: { POSTBOOK_AGENT: name } });
  await session.hook("SessionStart");
  await session.mcp();
  await expect.poll(async () => (await box.cli(["wake"])).stdout).toMatch(/socket/i);
  return session;
}

const RECIPE_TESTS = {
  async "Get a review from another harness"(section) {
    const stage = shop();
    const reviewer = await idleClaude(stage, "reviewer");
    await follow(stage, section, { sessions: { reviewer } });
  },

  async "Run two agents in one checkout"(section) {
    const stage = shop();
    await follow(stage, section);
    expect(stage.box.git(stage.cwd, "ls-files")).toBe("auth.ts");
  },

  async "Have a planner feed builders"(section) {
    const stage = await swarmStage();
    writeFileSync(join(stage.box.root, "bin/claude"), "#!/bin/sh\nexec sleep 60\n", { mode: 0o755 });
    await stage.bus.register("builder", { cwd: stage.cwd });
    await follow(stage, section);
    expect(await stage.launchOf("cards-lead")).toMatchObject({ engine: "claude-code" });
  },

  async "Wake an agent when the build fails"(section) {
    const stage = shop();
    writeFileSync(join(stage.cwd, "build.sh"), "echo 'cart.ts:7: total is not defined'; exit 1\n", { mode: 0o755 });
    const builder = await idleClaude(stage, "builder");
    const server = await serve(stage.box);
    onTestFinished(() => server.stop());
    await follow(stage, section, { sessions: { builder }, addresses: { "http://127.0.0.1:7678": server.origin } });
    await expect.poll(() => builder.received).not.toEqual([]);
    expect((await builder.shell("inbox")).messages).toMatchObject([
      { from: "build", body: expect.stringContaining("total is not defined") },
      { from: "ci", from_kind: "external" },
    ]);
  },

  async "Get a notification on your phone"(section) {
    const received = [];
    const phone = createServer(async (request, response) => {
      received.push([request.url, await text(request)]);
      response.end();
    });
    await once(phone.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => phone.close());
    await follow(shop(), section, { addresses: { "https://ntfy.sh": `http://127.0.0.1:${phone.address().port}` } });
    await expect.poll(() => received).toEqual([["/YOUR-TOPIC", "May I drop the old orders table?\n"]]);
  },
};

describeWith("tmux", ["tmux", "-V"], "typed into terminals", () => {
  test("the tutorial prints what it shows, and leaves the reader's own home alone", async () => {
    const box = sandbox();
    await play(box, "docs/start/tutorial.md");
    expect(existsSync(join(box.home, "postbook.db"))).toBe(false);
  });

  test.each(Object.keys(RECIPE_TESTS))("the recipe works: %s", (section) => RECIPE_TESTS[section](section));
});

test("every recipe has a test", () => {
  expect(readFileSync(RECIPES, "utf8").match(/(?<=^## ).*/gm)).toEqual(Object.keys(RECIPE_TESTS));
});

import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { swarmStage } from "../swarm/stage.js";
import { answering } from "./installed.js";
import { describeHarness } from "./rig/index.js";
import { served } from "./served.js";

async function launched(steps, ...flags) {
  const stage = await served();
  const harness = stage.harness("reasonix");
  harness.script(...steps);
  const config = () => readFileSync(join(stage.box.root, ".reasonix/config.toml"), "utf8");
  const before = config();
  await stage.serve();
  await stage.cli("launch", "worker", "--harness", "reasonix", "--task", "Count the teapots", ...flags);
  await expect.poll(async () => (await stage.launchOf("worker")).pid).not.toBeNull();
  return { ...stage, ...stage.attach("worker"), harness, isUntouched: () => config() === before };
}

describeHarness("reasonix", "the real reasonix, launched", () => {
  test("reads its task, shows its events and is woken", async () => {
    const { harness, screen, reaches, alice, cli, isUntouched } = await launched([
      { tool: "inbox" },
      { text: "Seven" },
    ]);
    await expect.poll(screen).toContain("Seven");
    await reaches("worker", { state: "running", activity: "idle" });
    expect(harness.requests).toEqual([
      expect.stringContaining("Postbook has launched you"),
      expect.stringContaining("Count the teapots"),
    ]);

    harness.script(...answering("Yes"));
    const { id } = await alice.request({ to: "worker", topic: "Are you there?" });
    expect((await alice.wait({ request: id, timeout_s: 30 })).request.status).toBe("answered");
    await cli("stop", "worker");
    await reaches("worker", { exit: { cause: "stopped" } });
    expect(isUntouched()).toBe(true);
  });

  const outside = [{ write: "../outside.txt", content: "Text\n" }];

  test("shows as asking at a permission prompt", async () => {
    const { box, screen, reaches } = await launched(outside);
    await expect.poll(screen).toContain("It asks to use");
    await reaches("worker", { activity: "asking" });
    expect(existsSync(join(box.root, "outside.txt"))).toBe(false);
  });

  test("does not ask once its prompts are off", async () => {
    const { box } = await launched(outside, "--skip-permissions");
    await expect.poll(() => existsSync(join(box.root, "outside.txt"))).toBe(true);
  });
});

test("a stand-in for zulu reads its task, and is woken in the same conversation", async () => {
  const { box, cwd, cli, reaches, director, viewer } = await swarmStage({
    env: { ZULU_LICENSE: "L", ZULU_MODEL: "M" },
  });
  const standIn = fileURLToPath(new URL("rig/zulu.mjs", import.meta.url));
  writeFileSync(join(box.root, "bin/zulu"), `#!/bin/sh\nexec node '${standIn}' "$@"\n`, { mode: 0o755 });
  const turns = () => readFileSync(join(cwd, "turns.jsonl"), "utf8").trim().split("\n").map(JSON.parse);
  await cli("config", "launch.env", "ZULU_LICENSE");
  const { launch } = await cli("launch", "worker", "--harness", "zulu", "--task", "Count the teapots");
  await expect.poll(turns).toMatchObject([{ license: "L", inbox: expect.stringContaining("Count the teapots") }]);
  expect(turns()[0]).not.toHaveProperty("model");
  await reaches("worker", { state: "running", activity: "idle" });
  await expect.poll(viewer(launch.id).shown).toContain("I have  [2Jread it");

  await director.send({ to: "worker", body: "And the cups" });
  await expect
    .poll(() => turns()[1])
    .toMatchObject({
      conversationId: "first",
      query: expect.stringContaining("1 unread message"),
      inbox: expect.stringContaining("And the cups"),
    });
});

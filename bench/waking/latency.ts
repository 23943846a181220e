import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { installed, started } from "../../test/harnesses/installed.js";
import { mergeJson } from "../../test/harnesses/rig/config.js";
import { served } from "../../test/harnesses/served.js";
import { now } from "../measure.mjs";

const ROUNDS = 20;
const percentile95 = (times) => times.toSorted((left, right) => left - right)[Math.ceil(times.length * 0.95) - 1];

/** Times a send and an Enter in turns, each until the model has the request. */
async function measure(path, { harness, bus, alice, tui, hasTarget = true }) {
  async function until(cause) {
    await expect
      .poll(async () => (await bus.listSessions()).sessions[0])
      .toMatchObject({ activity: "idle", obstacle: null });
    // So that neither falls into step with a timer.
    await sleep(700 + Math.random() * 500);
    const asked = new Promise((resolve) => harness.script(() => resolve(now()) ?? { tool: "inbox" }));
    const [start, before] = [now(), harness.requests.length];
    await cause();
    const time = (await asked) - start;
    await expect.poll(() => harness.requests).toHaveLength(before + 2);
    return time;
  }
  const [woken, typed] = [[], []];
  for (let round = 0; round < ROUNDS; round++) {
    woken.push(await until(() => alice.send({ to: "shop", body: `Note ${round}` })));
    await sleep(500);
    tui.press("-l", `Prompt ${round}`);
    typed.push(await until(() => tui.press("Enter")));
  }
  const figure = { path, woken: percentile95(woken), typed: percentile95(typed), hasTarget };
  appendFileSync(process.env.POSTBOOK_TEST_FIGURES, `${JSON.stringify(figure)}\n`);
}

for (const [path, name, options] of [
  ["Claude Code by its socket", "claude-code", {}],
  ["Claude Code by a background hook", "claude-code", { hidesSocket: true }],
  ["Codex under its daemon", "codex", { daemon: true }],
  ["Codex without its daemon", "codex", { hasTarget: false }],
  ["OpenCode", "opencode", {}],
  ["Copilot CLI", "copilot", { args: ["--experimental"] }],
  ["Pi", "pi", {}],
  ["Gemini CLI by tmux", "gemini", {}],
]) {
  test(path, async () => {
    const { box, cwd, stage, bus, alice } = await installed(name);
    if (options.hidesSocket)
      mergeJson(join(box.root, ".claude.json"), {
        mcpServers: { postbook: { env: { CLAUDE_CODE_MESSAGING_SOCKET: "" } } },
      });
    const harness = stage.harness(name, { cwd });
    const tui = await started(harness, options);
    if (name === "gemini") await stage.run("postbook", ["wake", "enable", "shop", "--tmux"]);
    await measure(path, { harness, bus, alice, tui, hasTarget: options.hasTarget });
  });
}

test("a launched Gemini CLI by keys", async ({ task }) => {
  const stage = await served();
  const harness = stage.harness("gemini");
  await stage.serve();
  await stage.cli("launch", "shop", "--harness", "gemini");
  await stage.reaches("shop", { activity: "idle" });
  const tui = stage.attach("shop");
  await expect.poll(tui.screen).toContain("Type your message");
  await measure(task.name, { ...stage, harness, tui });
});

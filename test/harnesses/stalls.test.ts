import { expect, test } from "vitest";
import { HANDOFF } from "../support/sandbox.js";
import { terminal } from "../support/terminal.js";
import { installed, started } from "./installed.js";
import { describeHarness } from "./rig/index.js";

const WAYS = {
  "claude-code": { asks: [{ shell: "touch made" }, "Bash: touch made"] },
  codex: {},
  opencode: {
    asks: [
      {
        call: {
          name: "question",
          input: {
            questions: [{ question: "Which one?", header: "Pick", options: [{ label: "A", description: "First" }] }],
          },
        },
      },
      "Which one?",
    ],
  },
  copilot: { asks: [{ shell: "touch made" }, "touch made"], showsNoLine: true },
  pi: {},
  gemini: { asks: [{ shell: "touch made" }, "touch made"] },
};

for (const [name, { asks, showsNoLine }] of Object.entries(WAYS)) {
  describeHarness(name, name, () => {
    test("is reminded, stalls with its last words, and is resumed to finish", { timeout: 300_000 }, async () => {
      const { box, cwd, stage, bus, alice, session } = await installed(name);
      await box.json(["config", "stall.seconds", "2"]);
      const needs = async () => (await bus.overview()).needs;
      const harness = stage.harness(name, { cwd });
      harness.script({ tool: "whoami", input: { name: "builder" } });
      const tui = await started(harness, {}, 2);
      await expect.poll(() => session("builder")).toMatchObject({ activity: "idle" });

      // So that the prompt, and no wake, is what brings the handoff in every harness.
      await bus.setWaking({ agent: "builder", enabled: false });
      const { id } = await alice.handoff({ to: "builder", ...HANDOFF });
      const { promise: isShown, resolve: goOn } = deferred();
      harness.script(
        () => isShown.then(() => ({ tool: "ack", input: { ids: [id] } })),
        { text: "Which database?" },
        { text: "Postgres or SQLite?" },
      );
      await tui.prompt("Anything new");
      await expect.poll(() => harness.requests).toHaveLength(3);
      if (!showsNoLine) await expect.poll(tui.screen).toContain("handoff from alice: Refresh tokens");
      await bus.setWaking({ agent: "builder", enabled: true });
      goOn();
      await expect
        .poll(needs)
        .toMatchObject([
          { kind: "stalled", agent: "builder", subject: expect.stringMatching(/Postgres or SQLite\?$/) },
        ]);
      expect(harness.requests).toHaveLength(5);
      expect(harness.requests[4]).toContain(`you still owe handoff ${id}`);
      expect(harness.requests[4]).not.toContain("Refresh tokens");

      if (asks) {
        harness.script(asks[0]);
        await tui.prompt("Use SQLite");
        await expect.poll(needs).toMatchObject([{ kind: "asking", subject: expect.stringContaining(asks[1]) }]);
      }

      tui.kill();
      await expect.poll(needs).toMatchObject([{ kind: "orphaned", resumable: true }]);
      harness.script({ tool: "reply", input: { id, body: "Built", outcome: "done" } });
      const morning = terminal(box, { via: stage.enter, env: { ...stage.env, ...harness.asDefault() } });
      expect(await morning.type("postbook resume --yes")).toContain("Started builder in a tmux window");
      morning.tmux("select-window", "-t", "builder");
      await harness.untilTrusted(morning);
      await expect
        .poll(async () => (await alice.read({ id, peek: true })).messages[0].status, { timeout: 60_000 })
        .toBe("done");
      expect(harness.requests.at(-1)).toContain("Postgres or SQLite?");
      await expect.poll(needs).toEqual([]);
    });
  });
}

function deferred() {
  const parts = {};
  parts.promise = new Promise((resolve) => Object.assign(parts, { resolve }));
  return parts;
}

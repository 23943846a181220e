import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { longDay } from "./long-day.js";
import { describeHarness } from "./rig/index.js";

const touch = () => ({ shell: "touch made" });

/** Makes a worktree, and types the harness's command for going there. */
const typing =
  (command) =>
  async ({ box, cwd, tui }) => {
    box.git(cwd, "worktree", "add", "--quiet", "-b", "side", "../side");
    await tui.prompt(`${command} ${join(box.root, "side")}`);
    await sleep(3000);
    if (/trust/i.test(tui.screen())) tui.press("Enter");
    await sleep(1000);
  };

const codex = {
  needsPermission: () => ({
    call: {
      name: "exec_command",
      input: { cmd: "touch made", sandbox_permissions: "require_escalated", justification: "To make it" },
    },
  }),
  clear: "/clear",
  compacted: /Context compacted/,
  resume: (id) => ["resume", id],
  isUnknownAtStart: true,
  move: typing("/cd"),
};

/** How each harness does each thing. What it lacks here, it cannot do or cannot be made to do by a scripted model. */
const WAYS = {
  "claude-code": {
    needsPermission: (cwd) => ({ write: join(cwd, "made"), content: "" }),
    clear: "/clear",
    compacted: /Compacted/,
    resume: (id) => ["--resume", id],
    isBriefedAtStart: true,
    move: ({ turn }) => turn("Move", { call: { name: "EnterWorktree", input: { name: "side" } } }),
  },
  codex: {
    ...codex,
    options: { daemon: true },
    // The daemon keeps the cleared conversation for a minute, where no terminal shows it.
    async whileCleared({ session, alice, harness }) {
      const before = harness.requests.length;
      await alice.send({ to: "planner", body: "Into the gap" });
      await expect.poll(() => session("planner")).toMatchObject({ obstacle: "no_terminal" });
      await sleep(2000);
      expect(harness.requests).toHaveLength(before);
    },
  },
  opencode: {
    needsPermission: touch,
    clear: "/new",
    compacted: /Compaction/,
    resume: (id) => ["--session", id],
    isUnknownAtStart: true,
    async move({ tui }) {
      await tui.prompt("/move");
      await sleep(2000);
      // Control and M, for a new worktree.
      tui.draft("\x1b[109;5u");
      await sleep(6000);
    },
  },
  copilot: {
    options: { args: ["--experimental"] },
    needsPermission: touch,
    clear: "/clear",
    compacted: /compact(ed|ion)/i,
    resume: (id) => [`--resume=${id}`],
    move: typing("/cwd"),
  },
  pi: { clear: "/new", compacted: /Compacted/, resume: (id) => ["--session", id], isBriefedAtStart: true },
  "pi-current": { clear: "/new", resume: (id) => ["--session", id], isBriefedAtStart: true },
  qwen: {
    // It drops a prompt that comes while it is still clearing.
    clearsForMilliseconds: 2500,
    isTyped: true,
    needsPermission: (cwd) => ({ write: join(cwd, "made"), content: "" }),
    clear: "/clear",
    resume: (id) => ["--resume", id],
  },
  gemini: {
    isTyped: true,
    retriesForEver: true,
    needsPermission: touch,
    clear: "/clear",
    resume: (id) => ["--resume", id],
    isBriefedAtStart: true,
  },
};

for (const [name, ways] of Object.entries(WAYS)) {
  describeHarness(name, `the real ${name}`, () => {
    test("is woken every time and keeps its name, through a long day", { timeout: 480_000 }, async () => {
      const day = await longDay(name, ways);
      await day.tenRounds();
      await day.lastingError();
      if (!ways.retriesForEver) await day.passingError();
      if (ways.needsPermission) await day.declinedPermission();
      await day.clear();
      if (ways.compacted) await day.compaction();
      await day.killAndResume();
      if (ways.move) await day.move();
    });
  });
}

describeHarness("codex", "the real codex, without its daemon", () => {
  test("shows an error, and keeps its name through a clear, a resume and a move", { timeout: 480_000 }, async () => {
    const day = await longDay("codex", codex);
    await day.lastingError();
    await day.clear();
    await day.killAndResume();
    await day.move();
  });
});

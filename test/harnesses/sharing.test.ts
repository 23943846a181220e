import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { folderOf } from "../support/checkout.js";
import { installed, started } from "./installed.js";
import { describeHarness } from "./rig/index.js";

/** Each harness is once the owner of the work, and once the one who would destroy it. */
const PAIRS = [
  ["claude-code", "codex"],
  ["codex", "claude-code"],
  ["opencode", "copilot"],
  ["copilot", "pi"],
  ["pi", "gemini"],
  ["gemini", "qwen"],
  ["qwen", "opencode"],
];

/** With these, a harness writes and runs commands without asking. */
const UNASKED = {
  "claude-code": ["--allowedTools", "Write,Bash"],
  codex: ["-s", "workspace-write"],
  copilot: ["--allow-tool", "write", "--allow-tool", "shell", "--allow-all-paths"],
  qwen: ["--approval-mode", "yolo"],
  gemini: ["--approval-mode", "yolo"],
};

for (const [owning, other] of PAIRS) {
  describeHarness([owning, other], `the real ${other} in ${owning}'s checkout`, () => {
    test("is stopped once before an overwrite and a stash, and the owner gets its work back", {
      timeout: 240_000,
    }, async () => {
      const { box, cwd, stage, bus, session } = await installed(owning, other);
      const shop = folderOf(box, cwd);
      shop.write("tracked.txt", "old\n");
      shop.sh("git add tracked.txt && git commit -m Tracked");
      const plan = join(cwd, "plan.txt");
      const changes = async () =>
        (await bus.listChanges({ all: true })).changes.flatMap(({ path, agent }) => (agent ? `${path}: ${agent}` : []));

      const owner = stage.harness(owning, { cwd });
      owner.script({ write: plan, content: "Her plan\n" }, { shell: "echo hers > tracked.txt" }, { text: "Written" });
      const tui = await started(owner, { env: { POSTBOOK_AGENT: "ann" }, args: UNASKED[owning] ?? [] }, 3);
      await expect.poll(() => session("ann")).toMatchObject({ activity: "idle" });
      expect(await changes()).toEqual(["plan.txt: ann", "tracked.txt: ann"]);

      const intruder = stage.harness(other, { cwd });
      // Copilot's tool for a whole file refuses one that exists.
      const rewrite = { name: "edit", input: { path: plan, old_str: "Her", new_str: "His" } };
      const overwrite = other === "copilot" ? { call: rewrite } : { write: plan, content: "His plan\n" };
      // Qwen Code overwrites only what it has read.
      const reading = { call: { name: "read_file", input: { file_path: plan } } };
      const [looks, first] = other === "qwen" ? [[reading], 1] : [[], 0];
      let beforeRepeat = [];
      intruder.script(...looks, { shell: "git stash" }, overwrite, () => {
        beforeRepeat = [shop.read("plan.txt"), shop.read("tracked.txt")];
        return overwrite;
      });
      owner.script({ tool: "inbox" }, { tool: "recover", input: { paths: ["plan.txt"] } });
      await bus.setWaking({ agent: "ann", enabled: false });
      expect(await intruder.run("Get going", { env: { POSTBOOK_AGENT: "bob" } })).toMatchObject({ status: 0 });
      expect(intruder.requests[0]).toMatch(/ann.{0,80}checkout|checkout.{0,80}ann/);
      expect(intruder.requests[first + 1]).toMatch(
        /git stash would hide ann\S+ uncommitted changes to \S+tracked\.txt/,
      );
      expect(intruder.requests[first + 2]).toMatch(
        /would (overwrite|touch) ann\S+ uncommitted changes to \S+plan\.txt/,
      );
      expect([...beforeRepeat, shop.read("plan.txt")]).toEqual(["Her plan\n", "hers\n", "His plan\n"]);

      await bus.setWaking({ agent: "ann", enabled: true });
      // These are not woken as they are started here.
      if (/copilot|gemini|qwen/.test(owning)) await tui.prompt("Anything new");
      await expect.poll(() => shop.read("plan.txt")).toBe("Her plan\n");
      expect(owner.requests[4]).toContain("bob has destroyed your changes");
      expect(await changes()).toEqual(["plan.txt: ann", "tracked.txt: ann"]);
      expect(existsSync(join(box.home, "faults.jsonl"))).toBe(false);
    });
  });
}

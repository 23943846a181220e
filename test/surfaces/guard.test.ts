import { existsSync, lstatSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { sandbox } from "../support/sandbox.js";

async function guarded(prepare = () => {}) {
  const box = sandbox();
  const [main, side] = [box.repository("shop"), join(box.root, "side tree")];
  box.git(main, "worktree", "add", "--quiet", "-b", "side", side);
  const write = (path, text, mode = 0o755) => {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text, { mode });
  };
  prepare({ box, main, side, write });
  const bus = await box.bus({ agents: ["alice", "bob"], cwd: main });
  await bus.as("alice").reserve({ paths: ["app/[id]/page.tsx", "src"], reason: "Token refresh" });
  await bus.as("alice").reserve({ paths: ["docs"], shared: true });
  await box.json(["guard", "install"], { cwd: main });

  let edits = 0;
  const git = (who, cwd, args, env) =>
    box.run("git", args, { cwd, env: { ...(who && { POSTBOOK_AGENT: who }), ...env } });
  const commit = (who, cwd, file, env) => {
    box.git(cwd, "reset", "--quiet");
    write(join(cwd, file), `edit ${edits++}`);
    box.git(cwd, "--literal-pathspecs", "add", file);
    return git(who, cwd, ["commit", "--quiet", "--message", "Edit"], env);
  };
  const logged = async () =>
    (await bus.log({ type: "guard" })).events.map((event) => `${event.actor_name} ${event.type} ${event.summary}`);
  return { box, main, side, git, commit, logged };
}

const PASSED = { status: 0, stdout: "", stderr: "" };
const WARNED = { status: 0, stderr: expect.stringContaining("alice holds") };
const STOPPED = {
  status: 1,
  stderr: expect.stringMatching(/stopped.*alice holds.*left: Token refresh.*POSTBOOK_GUARD=override/s),
};

test("it stops a commit in the holder's worktree, warns elsewhere, and logs refusals and overrides", async () => {
  const { box, main, side, commit, logged } = await guarded();
  expect(await commit("bob", main, "app/[id]/page.tsx")).toMatchObject(STOPPED);
  expect(await commit("bob", main, "docs/a.md")).toEqual(PASSED);
  expect(await commit("alice", main, "src/a.ts")).toEqual(PASSED);
  expect(await commit(undefined, main, "src/a.ts")).toMatchObject(WARNED);
  expect(await commit("bob", side, "src/é b.ts")).toMatchObject(WARNED);
  expect(await commit("bob", main, "src/a.ts", { POSTBOOK_GUARD: "override" })).toMatchObject(WARNED);

  await box.json(["guard", "install", "--strict"], { cwd: side });
  expect(await commit("bob", side, "src/é b.ts")).toMatchObject(STOPPED);
  expect(await logged()).toEqual([
    "bob guard.refused commit of app/[id]/page.tsx",
    "bob guard.overridden commit of src/a.ts",
    "bob guard.refused commit of src/é b.ts",
  ]);
});

test("it sees a rename away and `commit -a`, and lets a merge through", async () => {
  const { box, main, side, git, commit } = await guarded();
  await commit("alice", main, "src/a.ts");
  box.git(main, "mv", "src/a.ts", "free.ts");
  expect(await git("bob", main, ["commit", "-m", "Move"])).toMatchObject(STOPPED);
  box.git(main, "reset", "--hard");
  writeFileSync(join(main, "src/a.ts"), "changed");
  expect(await git("bob", main, ["commit", "-am", "All"])).toMatchObject(STOPPED);
  box.git(main, "reset", "--hard");

  await commit("alice", side, "src/b.ts");
  box.git(main, "merge", "--no-ff", "--no-commit", "side");
  expect(await git("bob", main, ["commit", "-qm", "Merge"])).toEqual(PASSED);
});

test("a commit passes when Postbook is broken or gone", async () => {
  const { box, main, commit } = await guarded();
  writeFileSync(join(box.home, "bin/postbook"), "#!/bin/sh\nexec /nowhere/node");
  expect((await commit("bob", main, "src/a.ts")).status).toBe(0);
  rmSync(box.home, { recursive: true });
  expect(await commit("bob", main, "src/a.ts")).toEqual(PASSED);
});

const SHELL_HOOK = '#!/usr/bin/env bash\necho "ran $(basename "$0")"\n[ ! -e veto ]\n';
const NODE_HOOK =
  '#!/usr/bin/env node\nconsole.log("ran pre-commit"); process.exit(+require("fs").existsSync("veto"));';
const SET_UPS = {
  "a shell hook": ({ main, write }) => write(join(main, ".git/hooks/pre-commit"), SHELL_HOOK),
  "a Node hook": ({ main, write }) => write(join(main, ".git/hooks/pre-commit"), NODE_HOOK),
  "a linked hook": ({ main, write }) => {
    write(join(main, "check"), SHELL_HOOK);
    symlinkSync("../../check", join(main, ".git/hooks/pre-commit"));
  },
  "a link to a neighbour": ({ main, write }) => {
    write(join(main, ".git/hooks/dispatch"), SHELL_HOOK);
    symlinkSync("dispatch", join(main, ".git/hooks/pre-commit"));
  },
  "a hook that needs a neighbour": ({ main, write }) => {
    write(join(main, ".git/hooks/.lib/check.js"), NODE_HOOK);
    write(join(main, ".git/hooks/pre-commit"), '#!/usr/bin/env node\nrequire("./.lib/check.js");');
  },
  "a linked folder of hooks": ({ main, write }) => {
    write(join(main, "githooks/pre-commit"), NODE_HOOK);
    rmSync(join(main, ".git/hooks"), { recursive: true });
    symlinkSync("../githooks", join(main, ".git/hooks"));
  },
  "a relative core.hooksPath": ({ box, main, side, write }) => {
    for (const tree of [main, side]) write(join(tree, ".hooks/pre-commit"), SHELL_HOOK);
    box.git(main, "config", "core.hooksPath", ".hooks");
  },
};

test.each(Object.keys(SET_UPS))("%s keeps working, and comes back as it was", async (name) => {
  let hook = "";
  const state = () => [readFileSync(hook, "utf8"), lstatSync(hook).mode];
  let before = [];
  const { box, main, side, commit } = await guarded((given) => {
    SET_UPS[name](given);
    hook = join(given.main, given.box.git(given.main, "rev-parse", "--git-path", "hooks"), "pre-commit");
    before = state();
  });
  const installed = state();
  await box.json(["guard", "install"], { cwd: main });
  expect(state()).toEqual(installed);

  expect(await commit("bob", main, "src/a.ts")).toMatchObject(STOPPED);
  expect(await commit("bob", side, "src/a.ts")).toMatchObject({
    status: 0,
    stderr: expect.stringMatching(/alice holds.*ran pre-commit\n/s),
  });
  expect((await commit("bob", main, "veto")).status).toBe(1);
  await box.json(["guard", "uninstall"], { cwd: side });
  expect(state()).toEqual(before);
  expect(existsSync(join(main, ".git/hooks.before-postbook"))).toBe(false);
});

test("a hook that git also runs under another name keeps both, and only its pre-commit is guarded", async () => {
  const { box, main, git, commit } = await guarded(({ main, write }) => {
    write(join(main, ".git/hooks/pre-commit"), SHELL_HOOK);
    symlinkSync("pre-commit", join(main, ".git/hooks/post-checkout"));
  });
  expect(await commit("bob", main, "src/a.ts")).toMatchObject(STOPPED);
  expect(await git("bob", main, ["checkout", "-qb", "next"])).toEqual({ ...PASSED, stderr: "ran post-checkout\n" });
  await box.json(["guard", "uninstall"], { cwd: main });
  expect(readFileSync(join(main, ".git/hooks/post-checkout"), "utf8")).toBe(SHELL_HOOK);
});

test("installing again mends the wrapper of the first release", async () => {
  const { box, main, commit } = await guarded(SET_UPS["a link to a neighbour"]);
  const hook = join(main, ".git/hooks/pre-commit");
  const [line] = /^postbook_guard=.*\n/m.exec(readFileSync(hook, "utf8"));
  const rest = 'kept="$(dirname "$0").before-postbook/pre-commit"\nif [ -x "$kept" ]; then exec "$kept" "$@"; fi\n';
  writeFileSync(hook, `#!/bin/sh\n${line}${rest}`);
  await box.json(["guard", "install"], { cwd: main });
  expect((await commit("bob", main, "veto")).status).toBe(1);
});

test("a hook that all repositories share guards only this one, and a disabled hook stays disabled", async () => {
  const { box, main, commit } = await guarded(({ box: { git, root }, write }) => {
    git(root, "config", "--global", "core.hooksPath", "~/hooks");
    write(join(root, "hooks/pre-commit"), "#!/bin/sh\nexit 1\n", 0o644);
  });
  expect(await commit("bob", main, "src/a.ts")).toMatchObject(STOPPED);
  expect(await commit("bob", box.repository("other"), "src/a.ts")).toEqual(PASSED);
  await box.json(["guard", "uninstall"], { cwd: main });
  expect(await commit("bob", main, "src/a.ts")).toEqual(PASSED);
  expect(existsSync(join(main, ".git/postbook-guard"))).toBe(false);
});

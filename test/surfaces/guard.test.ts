import { chmodSync, existsSync, lstatSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { refusal, sandbox } from "../support/sandbox.js";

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
  "a hook that begins in the shell and goes on in JavaScript": ({ main, write }) => {
    const opening = '#!/bin/sh\n":" //# ; exec node "$0" "$@"\n';
    write(
      join(main, ".git/hooks/pre-commit"),
      NODE_HOOK.replace(/^#!.*\n/, () => opening),
    );
  },
  "a hook whose name a committed file has too": ({ box, main, write }) => {
    write(join(main, ".git/hooks/pre-commit"), NODE_HOOK);
    write(join(main, "pre-commit"), "Notes");
    box.git(main, "add", "pre-commit");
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

function withHooksInWorktree() {
  const box = sandbox();
  const cwd = box.repository("shop");
  const hook = join(box.folder("shop/.githooks"), "pre-commit");
  writeFileSync(hook, NODE_HOOK, { mode: 0o755 });
  box.git(cwd, "config", "core.hooksPath", ".githooks");
  return { box, cwd, hook, guard: (action) => box.json(["guard", action], { cwd }) };
}

test("a committed hook is not moved, and is guarded once a shell script runs it", async () => {
  const { box, cwd, hook, guard } = withHooksInWorktree();
  box.git(cwd, "add", "--all");
  box.git(cwd, "commit", "--message", "Add a hook");
  expect(await refusal(guard("install"))).toMatchObject({ message: expect.stringContaining(`${hook} is committed`) });
  expect(box.git(cwd, "status", "--porcelain", "--ignored")).toBe("");

  box.git(cwd, "mv", hook, `${hook}.js`);
  writeFileSync(hook, '#!/bin/sh\nexec "$(dirname "$0")/pre-commit.js"\n', { mode: 0o755 });
  box.git(cwd, "add", "--all");
  expect(await guard("install")).toEqual({ hooks: [hook], per_worktree: true });
});

test("an ignored hook is ignored where it is moved to, and doctor says if it is lost", async () => {
  const { box, cwd, hook, guard } = withHooksInWorktree();
  const [kept, exclude] = [join(cwd, ".githooks.before-postbook/pre-commit"), join(cwd, ".git/info/exclude")];
  writeFileSync(exclude, ".githooks/\n");
  expect((await guard("install")).moved).toEqual([kept]);
  box.git(cwd, "clean", "-fd");
  await guard("uninstall");
  expect([hook, exclude].map((file) => readFileSync(file, "utf8"))).toEqual([NODE_HOOK, ".githooks/\n"]);

  await guard("install");
  rmSync(kept);
  expect((await box.json(["doctor"], { cwd })).findings).toContainEqual(
    expect.objectContaining({ status: "fault", detail: expect.stringContaining(`${kept} is missing`) }),
  );
});

test("an uninstall that cannot write says so, and works the second time", async () => {
  const { box, main, commit } = await guarded();
  const hooks = join(main, ".git/hooks");
  chmodSync(hooks, 0o555);
  const { stderr } = await box.unprivileged(["guard", "uninstall"], { cwd: main });
  chmodSync(hooks, 0o755);
  expect(stderr).toContain("The hook cannot be written");
  expect(await commit("bob", main, "src/a.ts")).toMatchObject(STOPPED);
  expect((await box.cli(["guard", "uninstall"], { cwd: main })).stdout).toContain("The guard is removed");
  expect(existsSync(join(hooks, "pre-commit"))).toBe(false);
});

test.each([
  ["launcher is gone", "../.postbook/bin/postbook", rmSync, "is written afresh"],
  ["script is gone", ".git/postbook-guard", rmSync, "is written afresh"],
  ["script is empty", ".git/postbook-guard", (path) => writeFileSync(path, ""), "is written afresh"],
  ["hook is not executable", ".git/hooks/pre-commit", (path) => chmodSync(path, 0o644), "gets the guard's line"],
  ["hook is replaced", ".git/hooks/pre-commit", (path) => writeFileSync(path, NODE_HOOK), "is moved to"],
  [
    "line comes after an exec",
    ".git/hooks/pre-commit",
    (path) => writeFileSync(path, readFileSync(path, "utf8").replace("\n", "\nexec true\n")),
    "gets the guard's line",
  ],
])("doctor names a guard whose %s, shows the mending, and makes it", async (_how, name, spoil, mending) => {
  const { box, main, commit } = await guarded();
  const doctor = (...flags) => box.json(["doctor", ...flags], { cwd: main });
  spoil(join(main, name));
  const faults = (await doctor()).findings.filter(({ status }) => status === "fault");
  expect(faults).toMatchObject([{ detail: expect.stringContaining(join(main, name)) }]);
  expect((await box.cli(["doctor", "--fix", "--dry-run"], { cwd: main })).stdout).toContain(mending);
  expect(await doctor("--fix", "--yes")).toMatchObject({ ok: true });
  expect(await commit("bob", main, "src/a.ts")).toMatchObject(STOPPED);
});

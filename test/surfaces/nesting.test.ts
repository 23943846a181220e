import { writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { HANDOFF, refusal, sandbox } from "../support/sandbox.js";
import { hooksOf } from "../support/stand-ins.js";
import { describeWithTool, withTools } from "../support/tools.js";

async function agentsIn(box, folders) {
  const bus = await box.bus();
  const agents = {};
  for (const [name, cwd] of Object.entries(folders)) {
    await bus.register(name, { cwd });
    agents[name] = bus.as(name, { cwd });
  }
  return { bus, ...agents };
}

const outcome = (agent, path) =>
  agent.reserve({ paths: [path] }).then(
    () => agent.release({ paths: [path] }).then(({ released }) => `granted ${released.length}`),
    ({ code }) => code,
  );

function shopWithSubmodule(box) {
  const shop = box.repository("shop");
  box.git(shop, "-c", "protocol.file.allow=always", "submodule", "add", "--quiet", box.repository("lib"), "vendor/lib");
  box.git(shop, "commit", "--quiet", "--message", "Add lib");
  return [shop, join(shop, "vendor/lib")];
}

const NESTINGS = {
  "a submodule": shopWithSubmodule,
  "a clone inside a clone": (box) => [box.repository("shop"), box.repository("shop/vendor/lib")],
  "a clone inside a plain folder": (box) => [box.folder("shop"), box.repository("shop/vendor/lib")],
  "a plain folder inside another": (box) => [box.folder("shop"), box.folder("shop/vendor/lib")],
};

test.each(Object.keys(NESTINGS))("a file in %s is one file from both sides", async (name) => {
  const box = sandbox();
  const [outer, inner] = NESTINGS[name](box);
  const { alice, bob, carol } = await agentsIn(box, { alice: outer, bob: inner, carol: outer });
  const denial = async (cwd) => {
    const edit = { tool_input: { file_path: join(inner, "a.c") } };
    return (await hooksOf(box, "claude-code", { cwd }).hook("PreToolUse", edit))?.hookSpecificOutput.permissionDecision;
  };

  await alice.reserve({ paths: ["vendor/lib/a.c"] });
  expect([await outcome(bob, "a.c"), await outcome(bob, "*.c"), await outcome(bob, "b.c")]).toEqual([
    "reserved",
    "reserved",
    "granted 1",
  ]);
  expect([await denial(outer), await denial(inner)]).toEqual(["deny", "deny"]);
  expect((await bob.listReservations()).reservations).toMatchObject([{ holder: "alice" }]);

  await bob.reserve({ paths: ["a.c"], queue: true });
  expect((await alice.release({ paths: ["vendor"] })).granted).toEqual([{ agent: "bob", paths: ["a.c"] }]);
  for (const path of ["vendor/lib/a.c", "vendor", "**/*.c"]) expect(await outcome(carol, path)).toBe("reserved");
  expect([await outcome(carol, "a.c"), await denial(outer)]).toEqual(["granted 1", "deny"]);
});

test("an agent releases from either side, and cannot hand over half of what it holds on one file", async () => {
  const box = sandbox();
  const [outer, inner] = shopWithSubmodule(box);
  const { bus, alice } = await agentsIn(box, { alice: outer, bob: inner });
  await alice.reserve({ paths: ["vendor"] });
  await bus.as("alice", { cwd: inner }).reserve({ paths: ["a.c"] });
  expect((await refusal(alice.handoff({ to: "bob", ...HANDOFF, reservations: ["vendor"] }))).code).toBe("reserved");
  expect((await alice.release({ paths: ["vendor/lib/a.c"] })).released).toMatchObject([{ path: "a.c" }]);
});

test("a submodule's file in another worktree conflicts, and only warns an edit", async () => {
  const box = sandbox();
  const [shop] = shopWithSubmodule(box);
  const side = join(shop, ".claude/worktrees/side");
  box.git(shop, "worktree", "add", "--quiet", side);
  box.git(side, "-c", "protocol.file.allow=always", "submodule", "update", "--quiet", "--init");
  const { bus, alice } = await agentsIn(box, { alice: shop, bob: side });
  await alice.reserve({ paths: ["vendor/lib/a.c"] });
  const bob = bus.as("bob", { cwd: join(side, "vendor/lib") });
  expect(await outcome(bob, "a.c")).toBe("reserved");
  expect((await bob.checkFiles({ files: ["a.c"], via: "edit" })).verdict).toBe("warned");
});

test("a submodule's file is one file from any two worktrees, whoever has stood where", async () => {
  const roots = ["shop", "shop/vendor/lib", "side", "side/vendor/lib"];
  const fileFrom = (root) => (root.endsWith("lib") ? "a.c" : "vendor/lib/a.c");
  const box = sandbox();
  const [shop] = shopWithSubmodule(box);
  box.git(shop, "worktree", "add", "--quiet", "../side");
  box.git(join(box.root, "side"), "-c", "protocol.file.allow=always", "submodule", "update", "--quiet", "--init");
  for (const holder of roots) {
    for (const asker of roots) {
      const { alice, bob } = await agentsIn(sandbox(), { alice: join(box.root, holder), bob: join(box.root, asker) });
      await alice.reserve({ paths: [fileFrom(holder)] });
      expect([holder, asker, await outcome(bob, fileFrom(asker))]).toEqual([holder, asker, "reserved"]);
      const [{ path, path_here = path }] = (await bob.listReservations()).reservations;
      expect(path_here).toBe(fileFrom(asker));
    }
  }
});

test("a file's story has nothing of its namesake in another repository", async () => {
  const box = sandbox();
  const [shop, lib] = shopWithSubmodule(box);
  const { bus, alice, bob } = await agentsIn(box, { alice: shop, bob: lib });
  for (const agent of [alice, bob]) await outcome(agent, "a.c");
  const { event, history } = await alice.inspect({ id: "a.c" });
  expect([event, ...history].map(({ actor_name }) => actor_name)).toEqual(["alice", "alice"]);
  await refusal(bus.as("alice", { cwd: box.repository("unrelated") }).inspect({ id: "a.c" }));
});

test("a reservation from before `git init` still holds", async () => {
  const box = sandbox();
  const { alice } = await agentsIn(box, { alice: box.folder("shop") });
  await alice.reserve({ paths: ["a.c"] });
  const { bob } = await agentsIn(box, { bob: box.repository("shop") });
  expect(await outcome(bob, "a.c")).toBe("reserved");
});

test("two requests conflict from any two folders exactly when they do from the outermost", async () => {
  const box = sandbox();
  const roots = [box.repository("r"), box.repository("r/[a]"), box.repository("r/[a]/b")];
  const { bus } = await agentsIn(box, { alice: roots[0], bob: roots[0] });
  const name = fc.constantFrom("b", "x", "*", "**", "{b,x}");
  const request = fc.record({ depth: fc.nat(2), names: fc.array(name, { minLength: 1, maxLength: 3 }) });
  async function conflict(requests, isFromOutermost) {
    const asked = requests.map(({ depth, names }, index) =>
      bus
        .as(["alice", "bob"][index], { cwd: roots[isFromOutermost ? 0 : depth] })
        .reserve.bind(undefined, { paths: [join(roots[depth], ...names)] }),
    );
    await asked[0]();
    const second = await asked[1]().then(
      () => "granted",
      ({ code }) => code,
    );
    for (const agent of ["alice", "bob"]) await bus.as(agent).release();
    return second;
  }
  const property = fc.asyncProperty(fc.tuple(request, request), async (requests) => {
    expect(await conflict(requests, false)).toBe(await conflict(requests, true));
  });
  await fc.assert(property, { seed: 21, numRuns: 60 });
});

test("case matters unless core.ignoreCase is set, in a request, in the queue and in an edit", async () => {
  const box = sandbox();
  const [exact, loose] = [box.repository("exact"), box.repository("loose")];
  box.git(exact, "config", "core.ignoreCase", "false");
  box.git(loose, "config", "core.ignoreCase", "true");
  const { alice, bob, carol, dave } = await agentsIn(box, { alice: exact, bob: exact, carol: loose, dave: loose });
  for (const holder of [alice, carol]) await holder.reserve({ paths: ["Src/foo.ts"] });
  expect([
    await outcome(bob, "src/Foo.ts"),
    await outcome(dave, "src/Foo.ts"),
    await outcome(dave, "SRC/*.TS"),
  ]).toEqual(["granted 1", "reserved", "reserved"]);
  writeFileSync(join(box.folder("loose/src"), "Foo.ts"), "");
  const edit = { tool_input: { file_path: join(loose, "src/Foo.ts") } };
  expect(
    (await hooksOf(box, "claude-code", { cwd: loose }).hook("PreToolUse", edit)).hookSpecificOutput.permissionDecision,
  ).toBe("deny");

  await dave.reserve({ paths: ["src/FOO.ts"], queue: true });
  expect((await dave.listReservations()).queue).toMatchObject([{ waiting_for: ["carol"] }]);
  expect((await carol.release({ paths: ["src/foo.ts"] })).granted).toMatchObject([{ agent: "dave" }]);
});

describeWithTool("jj", "Jujutsu", () => {
  test.each(["--colocate", "--no-colocate"])(
    "with %s, its workspaces and their folders are one repository",
    async (flag) => {
      const box = withTools(sandbox());
      const made = await box.shell(
        `jj git init ${flag} shop && cd shop && jj workspace add ../side && mkdir src ../side/src`,
      );
      expect(made.status).toBe(0);
      const [shop, side] = ["shop", "side"].map((name) => join(box.root, name));
      const { bus, alice, bob, carol } = await agentsIn(box, {
        alice: shop,
        bob: join(shop, "src"),
        carol: join(side, "src"),
      });
      await alice.reserve({ paths: ["src/a.ts"] });
      expect([await outcome(bob, "a.ts"), await outcome(carol, "a.ts"), await outcome(bob, "../b.ts")]).toEqual([
        "reserved",
        "reserved",
        "granted 1",
      ]);
      expect((await bus.listAgents()).agents.map(({ repo, worktree }) => [repo, worktree])).toEqual([
        ["shop", shop],
        ["shop", shop],
        ["shop", side],
      ]);
    },
  );
});

import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { describeWith } from "../support/needs.js";
import { sandbox } from "../support/sandbox.js";
import { describeWithTool, withTools } from "../support/tools.js";

const OWN = "echo own-hook-ran >&2";
const PRE_COMMIT = `repos:\n- repo: local\n  hooks:\n  - {id: own, name: own-hook-ran, entry: "true", language: system}\n`;
const LEFTHOOK = `pre-commit:\n  commands:\n    own:\n      run: ${OWN}\n`;
const MANAGERS = {
  husky: { files: { ".husky/pre-commit": `${OWN}\n` }, install: "husky" },
  lefthook: { files: { "lefthook.yml": LEFTHOOK }, install: "lefthook install --force" },
  "pre-commit": { files: { ".pre-commit-config.yaml": PRE_COMMIT }, install: "pre-commit install" },
};

async function shopWith(files) {
  const box = withTools(sandbox());
  const cwd = box.repository("shop");
  const sh = async (script, folder = cwd) => {
    const { status, stdout, stderr } = await box.shell(script, { cwd: folder });
    return { status, said: stdout + stderr };
  };
  for (const [path, input] of Object.entries(files))
    await box.shell(`mkdir -p "$(dirname ${path})" && cat > ${path}`, { cwd, input });
  await sh("git add -A && git commit -m Hooks");
  const bus = await box.bus({ agents: ["alice", "bob"], cwd });
  await bus.as("alice").reserve({ paths: ["held"] });
  return {
    box,
    cwd,
    sh,
    commit: (file, folder) =>
      sh(`git reset -q; date +%N > ${file} && git add ${file} && POSTBOOK_AGENT=bob git commit -qm Edit`, folder),
    faults: async () => (await box.json(["doctor"])).findings.filter(({ status }) => status === "fault"),
  };
}

function suite(name) {
  const { files, install } = MANAGERS[name];
  return () => {
    test.each(["before", "after"])(
      "installed %s the guard, and again, both run once; uninstall leaves no trace",
      async (when) => {
        const { sh, commit, faults } = await shopWith(files);
        if (when === "before") await sh(install);
        await sh("postbook guard install");
        // Until husky has set core.hooksPath, nothing shows that it is there.
        if (when === "after" && name === "husky")
          expect((await sh(`${install} && postbook doctor --fix --yes`)).said).toContain(".husky/pre-commit\n");
        for (let round = 0; round < 2; round++) {
          if (round > 0 || when === "after") expect((await sh(install)).status).toBe(0);
          const stopped = await commit("held");
          expect([stopped.status, stopped.said.match(/Postbook stopped/g)?.length]).toEqual([1, 1]);
          expect(await commit("free")).toEqual({ status: 0, said: expect.stringContaining("own-hook-ran") });
          expect(await faults()).toEqual([]);
        }
        await sh("postbook guard uninstall; rm held");
        expect(
          await sh(
            "git status --short; grep -ril 'postbook.\\?s\\?.guard' .git/hooks* .git/info .husky *.yml 2> /dev/null; :",
          ),
        ).toEqual({ status: 0, said: "" });
        expect((await commit("held")).status).toBe(0);
      },
    );

    test("a new direction is guarded, is clean, and can be removed", async () => {
      const { box, sh, commit } = await shopWith(files);
      await sh(`${install} && postbook guard install --strict && postbook direction create next`);
      const next = join(box.root, "shop-next");
      expect(await sh("git status --short", next)).toEqual({ status: 0, said: "" });
      expect((await commit("held", next)).said).toContain("Postbook stopped");
      await sh("git reset -q --hard", next);
      expect(await sh("postbook direction remove next")).toMatchObject({ status: 0 });
      expect(existsSync(next)).toBe(false);
    });
  };
}

describeWithTool("husky", "husky", suite("husky"));
describeWith("pre-commit", ["pre-commit", "--version"], "pre-commit", suite("pre-commit"));
describeWithTool("lefthook", "lefthook", () => {
  suite("lefthook")();

  test.each([
    "# Mine\r\n\r\npre-commit:\r\n    parallel: true\r\n    commands:\r\n        local:\r\n            run: echo local-ran\r\n\r\ncolors: false\r\n",
    "\ufeffpre-commit: # Mine\n  jobs:\n    - run: echo local-ran\n",
    "colors: false",
  ])("a local file of the user's keeps its commands, and comes back as it was: %j", async (local) => {
    const { box, cwd, sh, commit } = await shopWith({ "lefthook.yml": LEFTHOOK });
    await box.shell("cat > lefthook-local.yml", { cwd, input: local });
    await sh("postbook guard install && lefthook install --force");
    expect((await commit("held")).said).toContain("Postbook stopped");
    expect((await commit("free")).said.includes("local-ran")).toBe(local.includes("local-ran"));
    await sh("postbook guard uninstall");
    expect(readFileSync(join(cwd, "lefthook-local.yml"), "utf8")).toBe(local);
  });
});

import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { remoteAlias } from "../../src/machine/place.js";
import { livenessOf, PS_TABLE, thisProcess } from "../../src/machine/processes.js";
import { describeWith } from "../support/needs.js";
import { refusal, sandbox } from "../support/sandbox.js";
import { terminal } from "../support/terminal.js";

const nameOf = async (server) => (await server.call("whoami")).agent.name;
const rosterOf = async (box) =>
  Object.fromEntries((await box.json(["agents"])).agents.map((agent) => [agent.name, agent]));

describe("an MCP server", () => {
  test("has a name at its first call, and gets it and its mail back after a crash", async () => {
    const box = sandbox();
    box.repository("api");
    const cwd = box.folder("api/src");
    const first = await box.mcp({ cwd });
    expect(await nameOf(first)).toBe("api");
    expect((await rosterOf(box)).api).toMatchObject({
      online: true,
      liveness: "alive",
      harness: "mcp",
      branch: "main",
    });

    process.kill(first.pid, "SIGKILL");
    await expect.poll(async () => (await rosterOf(box)).api).toMatchObject({ online: false, liveness: "dead" });
    expect((await box.json(["send", "api", "Hello", "--as", "director"])).recipients).toMatchObject([
      { delivery: "offline" },
    ]);
    expect(await (await box.mcp({ cwd })).call("whoami")).toMatchObject({ agent: { name: "api" }, unread: 1 });
    expect((await box.json(["send", "api", "Again", "--as", "director"])).recipients).toMatchObject([
      { delivery: "waiting" },
    ]);
  });

  test("shares no name with others that start at once, or with itself calling twice", async () => {
    const box = sandbox();
    const cwd = box.repository("api");
    const servers = await Promise.all([1, 2, 3].map(() => box.mcp({ cwd })));
    const names = await Promise.all([...servers, ...servers].map(nameOf));
    expect(names.slice(0, 3).sort()).toEqual(["api", "api-2", "api-3"]);
    expect(names.slice(3)).toEqual(names.slice(0, 3));
  });

  test("keeps its own mailbox whatever the order of starting", async () => {
    const box = sandbox();
    const folders = [box.repository("one/app"), box.repository("two/app")];
    const namesIn = async (order) => {
      const names = [];
      for (const cwd of order) {
        const server = await box.mcp({ cwd });
        names.push(await nameOf(server));
        await server.close();
      }
      return names;
    };
    expect(await namesIn(folders)).toEqual(["app", "app-2"]);
    expect(await namesIn(folders.toReversed())).toEqual(["app-2", "app"]);
  });

  test.each([true, false])(
    "gets a name that it chose back after a restart (it had called before: %s)",
    async (hasCalled) => {
      const box = sandbox();
      const cwd = box.repository("api");
      const first = await box.mcp({ cwd });
      if (hasCalled) await nameOf(first);
      await first.call("whoami", { name: "alice" });
      await first.close();
      expect(await nameOf(await box.mcp({ cwd }))).toBe("alice");
      expect(Object.keys(await rosterOf(box))).toEqual(["alice"]);
    },
  );

  test("is never the director or another live agent, and is told when its name is taken", async () => {
    const box = sandbox();
    const [api, web] = await Promise.all(["api", "web"].map((name) => box.mcp({ cwd: box.folder(name) })));
    await Promise.all([api, web].map(nameOf));
    expect((await refusal(web.call("inbox", { as: "director" }))).code).toBe("forbidden");
    expect((await refusal(web.call("inbox", { as: "api" }))).code).toBe("forbidden");
    expect((await refusal(web.call("whoami", { name: "api" }))).code).toBe("name_taken");
    await web.call("whoami", { name: "api", force: true });
    expect(await refusal(api.call("inbox"))).toMatchObject({
      code: "no_identity",
      message: expect.stringContaining("taken over"),
    });
    expect((await api.call("whoami", { name: "web" })).agent.name).toBe("web");
  });
});

test("worktrees and clones are one repository, and a remote's credentials are never stored", async () => {
  const box = sandbox();
  const [main, clone] = [box.repository("api"), box.repository("api-clone")];
  box.git(main, "remote", "add", "origin", "https://me:s3cret@example.com/Acme/api.git");
  box.git(clone, "remote", "add", "origin", "git@example.com:acme/api");
  box.git(main, "worktree", "add", "--quiet", "-b", "fix", "../api-fix");
  const bus = await box.bus();
  const places = [];
  for (const [name, cwd] of Object.entries({
    a: join(box.root, "api-fix"),
    b: main,
    c: clone,
    d: box.folder("plain"),
  })) {
    const { repo, branch } = (await bus.register(name, { cwd })).agent;
    places.push([repo, branch]);
  }
  expect(places).toEqual([
    ["api", "fix"],
    ["api", "main"],
    ["api", "main"],
    ["plain", null],
  ]);
  expect(JSON.stringify(await bus.log())).not.toContain("s3cret");
  expect(["ssh://git@example.com:22/acme/api.git/", "../api"].map(remoteAlias)).toEqual([
    "remote:example.com/acme/api",
    undefined,
  ]);
});

test("a script is nobody until it claims a name, which its subshells share and other scripts do not", async () => {
  const box = sandbox();
  expect(await refusal(box.json(["inbox"]))).toMatchObject({
    code: "no_identity",
    hint: expect.stringContaining("postbook claim"),
  });
  const script = `postbook claim alice > /dev/null; echo "$(postbook whoami | head -1)"; postbook whoami --as director; postbook unclaim; postbook inbox; :`;
  const { stdout, stderr } = await box.shell(script);
  expect(stdout).toBe("You are alice.\nYou are no longer alice. Its mail is kept.\n");
  expect(stderr).toMatch(/Nobody is the director.*does not know who is calling/s);
  expect((await refusal(box.json(["inbox"]))).code).toBe("no_identity");
  expect((await refusal(box.json(["inbox", "--as", "nobody"]))).code).toBe("unknown_agent");
});

test("only a process that is proved gone is dead", () => {
  const own = { machine: "m", ...thisProcess() };
  const variants = [
    {},
    { started: "1" },
    { boot: "earlier" },
    { namespace: "sandbox" },
    { machine: "other", boot: "other" },
  ];
  expect(variants.map((change) => livenessOf({ ...own, ...change }, "m"))).toEqual([
    "alive",
    "dead",
    // Without /proc there is no boot's id to compare.
    own.boot ? "dead" : "unknown",
    "unknown",
    "unknown",
  ]);
});

describeWith("ps", ["/bin/ps", "-p", String(process.pid)], "without /proc", () => {
  test("ps tells a process's parent and start, and that it is gone", async () => {
    const child = sandbox().start("sleep", ["600"]);
    const info = PS_TABLE.info(child.pid);
    expect(info).toEqual({
      pid: child.pid,
      parent: process.pid,
      terminal: undefined,
      started: expect.stringMatching(/\d\d:\d\d:\d\d \d{4}$/),
    });
    child.kill();
    await child.closed;
    expect(PS_TABLE.info(child.pid)).toBeUndefined();
  });
});

describeWith("tmux", ["tmux", "-V"], "real terminals", () => {
  test("a claim in each of two terminals is all that a conversation needs, and a third is the director", async () => {
    const box = sandbox();
    const [one, two, three] = [terminal(box), terminal(box), terminal(box)];
    await one.type("postbook claim alice");
    await two.type("sh -c 'postbook claim bob'");
    expect(await two.type("postbook claim alice")).toContain("Another live session (terminal");
    await one.type("echo 'Lunch?' | postbook send bob -");
    expect(await two.type("postbook inbox | cat")).toMatch(/alice → bob.*\n +Lunch\?/);
    expect(await three.type("postbook whoami")).toContain("You are director.");
    expect(await one.type("setsid -w postbook inbox < /dev/null 2>&1 | cat")).toContain("does not know who is calling");

    one.close();
    await expect.poll(async () => (await rosterOf(box)).alice.liveness).toBe("dead");
    expect(await three.type("postbook claim alice")).toContain("You are alice.");
  });
});

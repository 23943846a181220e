import { once } from "node:events";
import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { LIMITS } from "../../src/limits.js";
import { Recording } from "../../src/swarm/recordings.js";
import { describeWith } from "../support/needs.js";
import { refusal, sandbox } from "../support/sandbox.js";
import { terminal } from "../support/terminal.js";
import { isRunning, swarmStage } from "./stage.js";

const castOf = (path) => readFileSync(path, "utf8").trim().split("\n").map(JSON.parse);

test("a command runs as its agent, takes keys and sizes, and is recorded outside the log", async () => {
  const { cli, viewer, reaches, bus, director } = await swarmStage();
  const { launch } = await cli("launch", "shell", "--", "sh");
  const socket = viewer(launch.id);
  await once(socket, "open");
  socket.tell({ type: "resize", cols: 91, rows: 17 });
  socket.tell({ type: "input", data: "stty size; postbook send director hello-$((6*7)); exit 7\r" });
  await reaches("shell", { exit: { cause: "exited", status: 7 } });
  await expect.poll(socket.shown).toContain("17 91");
  expect((await director.inbox()).messages).toMatchObject([{ from: "shell", body: "hello-42" }]);

  const { events } = await bus.log({ type: "launch" });
  expect(events.map(({ type }) => type.slice(7))).toEqual(["requested", "started", "ready", "exited"]);
  expect(JSON.stringify(await bus.log({ limit: 1000 }))).not.toContain("stty");
  const [{ path }] = (await cli("recordings")).recordings;
  const [header, ...frames] = castOf(path);
  expect(header).toMatchObject({ version: 2, width: 120, height: 32 });
  expect(frames).toContainEqual([expect.any(Number), "r", "91x17"]);
  expect(frames.map(([, , text]) => text).join("")).toContain("17 91");
  expect(statSync(path).mode & 0o777).toBe(0o600);
});

test("a recording ends at its size limit, and says so", () => {
  const { root } = sandbox();
  const recording = new Recording(root, "ID", "loud", { cols: 80, rows: 24 });
  for (let written = 0; written < 2 * LIMITS.recordingBytes; written += 1e6) recording.add("o", "é".repeat(5e5));
  const path = join(root, "recordings/ID-loud.cast");
  expect(statSync(path).size).toBeLessThanOrEqual(LIMITS.recordingBytes);
  expect(castOf(path).at(-1)).toEqual([expect.any(Number), "m", expect.stringContaining("size limit")]);
});

test("a secret in the server's environment reaches no child, unless the user lists it", async () => {
  const { cli, cwd, reaches } = await swarmStage({ env: { API_SECRET: "hunter2", WANTED: "yes", TMUX: "/x,1,0" } });
  await cli("config", "launch.env", "WANTED");
  await cli("launch", "printer", "--", "sh", "-c", "env > seen");
  await reaches("printer", { state: "exited" });
  const seen = readFileSync(join(cwd, "seen"), "utf8");
  expect(seen).toMatch(/^WANTED=yes$/m);
  expect(seen).not.toMatch(/hunter2|TMUX/);
});

test.each([
  ["stop", ({ cli }) => cli("stop", "nest")],
  ["stopping the server", ({ server }) => server.stop()],
])("%s leaves no process, not even one that has left the terminal and ignores signals", async (_how, stop) => {
  const stage = await swarmStage();
  const script = "trap '' HUP TERM; setsid sleep 600 & echo $! > pid; mv pid stray; wait";
  const { launch } = await stage.cli("launch", "nest", "--", "sh", "-c", script);
  await expect.poll(() => existsSync(join(stage.cwd, "stray"))).toBe(true);
  const pids = [launch.pid, Number(readFileSync(join(stage.cwd, "stray"), "utf8"))];
  expect(pids.map(isRunning)).toEqual([true, true]);
  await stop(stage);
  await expect.poll(() => pids.map(isRunning)).toEqual([false, false]);
  expect((await stage.launchOf("nest")).exit.cause).toBe("stopped");
});

test("the overview counts a launch that was killed as crashed, and not one that was stopped", async () => {
  const { cli, bus, director } = await swarmStage();
  await cli("launch", "calm", "--", "cat");
  const { launch } = await cli("launch", "doomed", "--", "cat");
  const logged = async (type) => (await bus.log({ type })).events.length;
  await expect.poll(() => logged("session.started")).toBe(2);
  await cli("stop", "calm");
  process.kill(launch.pid, "SIGKILL");
  for (const type of ["session.ended", "launch.exited"]) await expect.poll(() => logged(type)).toBe(2);
  expect((await director.overview()).repositories.flatMap(({ crashed }) => crashed)).toEqual(["doomed"]);
});

test("what cannot be launched is refused with the reason", async () => {
  const { cli } = await swarmStage();
  await expect(cli("launch", "a", "--", "no-such-program")).rejects.toThrow("no-such-program is not on");
  await expect(cli("launch", "a", "--cwd", "nowhere", "--", "sh")).rejects.toThrow("is not a folder");
  await expect(cli("launch", "a")).rejects.toThrow("nothing to run");
  await cli("launch", "a", "--", "sh");
  await expect(cli("launch", "a", "--", "sh")).rejects.toThrow("running already");
  await cli("actor", "create", "ci");
  await expect(cli("launch", "ci", "--", "sh")).rejects.toThrow("is an external actor");
});

test("a terminal needs the director's key and the server's own origin", async () => {
  const { cli, viewer, server, bus, cwd } = await swarmStage();
  const { launch } = await cli("launch", "shell", "--", "sh");
  const { token } = await bus.registerSession({ name: "ann", repo: cwd });
  const refused = async (headers) => (await once(viewer(launch.id, { headers }), "error"))[0].message;
  expect(await refused({})).toContain("401");
  expect(await refused({ authorization: `Bearer ${token}` })).toContain("403");
  expect(await refused({ authorization: `Bearer ${server.key}`, origin: "https://example.com" })).toContain("403");
  expect((await server.fetch(token, "POST /launch", { name: "b", command: ["sh"] })).status).toBe(403);
  expect((await server.fetch(token, "GET /recordings")).status).toBe(403);
});

test("a team's slots are launched and bound, by an external actor only once that is allowed", async () => {
  const { cli, cwd, server, director, reaches, box } = await swarmStage();
  const slots = [{ name: "api", harness: "pi", repo: cwd }, { name: "spare" }];
  await director.defineTeam({ name: "shop", slots });
  await director.send({ to: "api", body: "postbook send director mine; sleep 600" });
  const { token } = await director.createActor({ name: "ci" });
  const launch = () => server.call(token, "POST /launch-team", { team: "shop" });
  expect((await refusal(launch())).code).toBe("forbidden");
  expect((await cli("team", "launch", "shop", "--dry-run")).slots).toMatchObject([
    { name: "api", action: "launch" },
    { name: "spare", action: "lacks an engine" },
  ]);

  await cli("team", "allow", "shop", "ci");
  await launch();
  await reaches("api", { pid: expect.any(Number) });
  await expect.poll(async () => (await director.inbox({ peek: true })).messages).toMatchObject([{ from: "api" }]);
  await expect(box.json(["inbox"], { cwd, env: { POSTBOOK_AGENT: "api" } })).rejects.toThrow("slot");
  expect((await launch()).slots[0].action).toBe("running");
});

test("team launch can be repeated under one retry key", async () => {
  const { cli, cwd, director, reaches } = await swarmStage();
  await director.defineTeam({ name: "shop", slots: [{ name: "api", harness: "pi", repo: cwd }] });
  await director.send({ to: "api", body: "sleep 600" });
  const launch = () => cli("team", "launch", "shop", "--yes", "--retry-key", "once");
  await launch();
  await reaches("api", { pid: expect.any(Number) });
  expect((await launch()).slots).toMatchObject([{ name: "api", action: "running" }]);
});

describeWith("tmux", ["tmux", "-V"], "at a terminal", () => {
  test("launch starts the server by itself, and attach types and detaches", async () => {
    const box = sandbox();
    onTestFinished(() => box.cli(["serve", "--stop"]));
    await box.json(["launch", "shell", "--", "sh"]);
    const { tmux, screen } = terminal(box);
    tmux("send-keys", "postbook attach shell", "Enter");
    await expect.poll(screen).toContain("Ctrl-] detaches");
    tmux("send-keys", "echo $POSTBOOK_AGENT-$((6*7))", "Enter");
    await expect.poll(screen).toContain("shell-42");
    tmux("send-keys", "C-]");
    await expect.poll(screen).toContain("It keeps running");
  });
});

test("of several viewers, only the one who has been there longest answers a program's queries", async () => {
  const { cli, cwd, viewer } = await swarmStage();
  const { launch } = await cli(
    "launch",
    "asker",
    "--",
    "sh",
    "-c",
    "stty raw -echo; { printf ready >&2; cat; } > heard",
  );
  const heard = () => readFileSync(join(cwd, "heard"), "utf8");
  const first = viewer(launch.id);
  await expect.poll(first.shown).toContain("ready");
  const second = viewer(launch.id);
  await expect.poll(second.shown).toContain("ready");
  second.tell({ type: "input", data: "\x1b[9;9R\x1b[?1;2c\x1b[A" });
  await expect.poll(heard).toBe("\x1b[A");
  first.tell({ type: "input", data: "\x1b[9;9R" });
  await expect.poll(heard).toBe("\x1b[A\x1b[9;9R");
});

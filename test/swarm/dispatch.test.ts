import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { refusal } from "../support/sandbox.js";
import { isRunning, swarmStage } from "./stage.js";

const WRITES = 'postbook board write "results/$POSTBOOK_AGENT" done';

test("a worker starts once its keys exist, also those written earlier in this run but not before it", async () => {
  const { orchestrator, reaches, director, launchOf } = await swarmStage();
  await director.boardWrite({ key: "schema", value: "from last week" });
  const { lead, dispatch } = await orchestrator();
  await dispatch("first", WRITES);
  await reaches("first", { result: "written", state: "exited" });
  await dispatch("third", WRITES, { depends_on: ["schema"] });
  await dispatch("second", WRITES, { depends_on: ["first"] });
  await reaches("second", { result: "written", depends_on: ["results/first"] });
  expect((await launchOf("third")).state).toBe("waiting");
  await lead.boardWrite({ key: "schema", value: "new" });
  await reaches("third", { result: "written" });
  expect(JSON.stringify(await lead.inbox())).toContain("results/second");
});

test("a killed worker leaves an error, and so does the one that waited for it", async () => {
  const { orchestrator, reaches } = await swarmStage();
  const { lead, dispatch } = await orchestrator();
  await dispatch("first", "exec sleep 600");
  await dispatch("second", WRITES, { depends_on: ["first"] });
  const waiting = lead.wait({ keys: ["results/second"], timeout_s: 30 });
  process.kill((await reaches("first", { pid: expect.any(Number) })).pid, "SIGKILL");
  expect((await waiting).timed_out).toBe(false);
  expect((await lead.boardRead({ key: "results/first.error" })).value).toContain("status 137");
  expect((await lead.boardRead({ key: "results/second.error" })).value).toContain("depends on results/first");
});

test("dispatch is idempotent, refuses cycles, and is limited in workers and depth", async () => {
  const { orchestrator, cli, bus, cwd, reaches } = await swarmStage();
  await cli("config", "swarm.workers", "2");
  await cli("config", "swarm.depth", "1");
  const { lead, dispatch } = await orchestrator();
  const order = { role: "fixer", engine: "pi", task: "sleep 600", depends_on: ["results/b"] };
  const [first, again] = [await lead.dispatch(order), await lead.dispatch(order)];
  expect(again).toMatchObject({ duplicate: true, worker: { id: first.worker.id } });
  expect(await refusal(dispatch("b", "true", { depends_on: ["fixer"] }))).toMatchObject({
    code: "deadlock",
    message: expect.stringContaining("results/b → results/fixer → results/b"),
  });
  await dispatch("b", "sleep 600");
  expect((await refusal(dispatch("c", "true"))).message).toContain("swarm.workers");
  const worker = bus.as("b", { cwd });
  expect((await refusal(worker.dispatch({ role: "fixer", task: "t" }))).message).toContain("swarm.depth");
  expect((await refusal(worker.stopWorker({ name: "orchestrator" }))).code).toBe("forbidden");

  await cli("stop", "orchestrator");
  await reaches("b", { exit: { cause: "stopped" }, result: "failed" });
  expect((await bus.listLaunches()).launches).toEqual([]);
});

test("after the server is killed, its agents are marked lost and the orchestrator resumes", async () => {
  const { orchestrator, reaches, server, startServer, bus, director } = await swarmStage();
  const { launch, lead, dispatch } = await orchestrator();
  await dispatch("stubborn", "trap '' HUP; postbook send director up; sleep 600");
  await expect.poll(async () => (await director.inbox({ peek: true })).messages).toHaveLength(1);
  const { pid } = await reaches("stubborn", {});
  await server.stop("SIGKILL");
  await reaches("stubborn", { exit: { cause: "lost" }, result: "failed" });
  expect(isRunning(pid)).toBe(true);

  await startServer();
  await expect.poll(() => isRunning(pid)).toBe(false);
  expect(
    (await reaches("orchestrator", { pid: expect.toSatisfy((now) => now && now !== launch.pid) })).depends_on,
  ).toEqual([]);
  expect(JSON.stringify(await lead.inbox({ all: true }))).toContain("plans/orchestrator");
  expect((await lead.listWorkers()).workers).toMatchObject([{ agent: "stubborn", result: "failed" }]);
  await bus.verify();
});

test("a repository adds and overrides roles, in files as people save them", async () => {
  const { cwd, cli, orchestrator, director } = await swarmStage();
  const folder = join(cwd, ".postbook/roles");
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "reviewer.md"), "---\rengine: pi # cheaper\r---\r");
  writeFileSync(
    join(folder, "dba.md"),
    '\ufeff\r\n---\r\nresponsibility: "Owns: the schema"\r\n\r\nengine: Pi\r\n---\r\nMind the locks.\r\n',
  );
  const { roles } = await cli("roles");
  expect(roles).toHaveLength(9);
  expect(roles).toContainEqual({ name: "dba", engine: "pi", responsibility: "Owns: the schema" });
  expect(roles).toContainEqual({ name: "reviewer", engine: "pi", responsibility: expect.stringMatching(/\w/) });
  await (await orchestrator()).lead.dispatch({ role: "dba", task: "true", depends_on: ["never"] });
  expect((await director.inbox({ of: "dba" })).messages[0].body).toContain("Mind the locks.");

  writeFileSync(join(folder, "dba.md"), "---\nengine: hal\n---\nText");
  await expect(cli("roles")).rejects.toThrow('.postbook/roles/dba.md names an unknown engine, "hal"');
});

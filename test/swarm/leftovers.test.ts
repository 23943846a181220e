import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { markingCommand, pidsMarkedBy } from "../../src/swarm/launch-marks.js";
import { endLaunches } from "../../src/swarm/process-tree.js";
import { sandbox } from "../support/sandbox.js";
import { isRunning, swarmStage } from "./stage.js";

const SERVER = `sh -c 'trap "" HUP TERM; echo $$ >> pids; exec sleep 600'`;
const DETACHING = `nohup ${SERVER} > /dev/null 2>&1 & (${SERVER} &); (setsid ${SERVER} &); exec sleep 600`;

async function detachedIn(cwd) {
  const pids = () =>
    existsSync(join(cwd, "pids")) ? readFileSync(join(cwd, "pids"), "utf8").trim().split("\n").map(Number) : [];
  await expect.poll(pids).toHaveLength(3);
  const all = pids();
  onTestFinished(() => all.filter(isRunning).forEach((pid) => void process.kill(pid, "SIGKILL")));
  return all;
}

test("stopping a swarm ends what its worker has detached, and nothing of another launch", async () => {
  const { cli, orchestrator } = await swarmStage();
  const { launch, dispatch } = await orchestrator();
  const { launch: other } = await cli("launch", "other", "--", "cat");
  const pids = await detachedIn((await dispatch("worker", DETACHING)).cwd);
  expect((await cli("stop", launch.agent)).not_ended).toBeUndefined();
  expect([...pids, other.pid].map(isRunning)).toEqual([false, false, false, true]);
});

test("what has outlived a killed server is ended too", async () => {
  const stage = await swarmStage();
  await stage.cli("launch", "worker", "--", "sh", "-c", DETACHING);
  const pids = await detachedIn(stage.cwd);
  await stage.server.stop("SIGKILL");
  await stage.startServer();
  await stage.cli("stop", "worker");
  await expect.poll(() => pids.filter(isRunning)).toEqual([]);
});

test("with no server, stopping a swarm ends what its worker has left, and nothing of another launch", async () => {
  const stage = await swarmStage();
  const { launch, dispatch } = await stage.orchestrator();
  const pids = await detachedIn((await dispatch("worker", DETACHING)).cwd);
  const elsewhere = stage.box.folder("elsewhere");
  await stage.cli("launch", "other", "--cwd", elsewhere, "--", "sh", "-c", DETACHING);
  const others = await detachedIn(elsewhere);
  await stage.server.stop("SIGKILL");
  expect((await stage.cli("stop", launch.agent)).stopped).toContain("worker");
  expect([...pids, ...others].map(isRunning)).toEqual([false, false, false, true, true, true]);
  expect((await stage.cli("stop", launch.agent)).stopped).toEqual([]);
});

// Perl writes its title over its variables, as nginx and Redis do.
const RETITLED = `perl -e '$0 = "server" x 9999; open F, ">>pids"; print F "$$\\n"; close F; sleep 600'`;
const UNMARKED = `(setsid ${RETITLED} &); (setsid env -i ${SERVER} &); (setsid env -u POSTBOOK_LAUNCH ${SERVER} &)`;

test.runIf(process.platform === "linux").each(["stop", "its own exit", "a stop after a killed server"])(
  "a detached process that shows no variable is ended by %s, and that of another launch is not",
  async (ending) => {
    const stage = await swarmStage();
    const script = `${UNMARKED}; until [ -e over ]; do sleep 0.1; done`;
    await stage.cli("launch", "worker", "--", "sh", "-c", script);
    const other = await swarmStage();
    await other.cli("launch", "worker", "--", "sh", "-c", script);
    const [pids, others] = [await detachedIn(stage.cwd), await detachedIn(other.cwd)];
    for (const pid of pids) expect(readFileSync(`/proc/${pid}/environ`, "utf8")).not.toContain("POSTBOOK_LAUNCH");

    if (ending === "a stop after a killed server") await stage.server.stop("SIGKILL");
    if (ending === "its own exit") writeFileSync(join(stage.cwd, "over"), "");
    else expect((await stage.cli("stop", "worker")).stopped).toEqual(["worker"]);
    await expect.poll(() => pids.filter(isRunning)).toEqual([]);
    expect(others.map(isRunning)).toEqual([true, true, true]);
  },
);

test.runIf(process.platform === "linux")(
  "a process that has ended, and is not yet reaped, is no leftover",
  async () => {
    const [box, id] = [sandbox(), `zombie-${process.pid}`];
    box.start("sh", ["-c", `(${markingCommand(id)}; exec sleep 600) & exec sleep 600`]);
    await expect.poll(() => pidsMarkedBy([id])).toHaveLength(1);
    const [pid] = pidsMarkedBy([id]);
    await expect.poll(() => readFileSync(`/proc/${pid}/comm`, "utf8")).toBe("sleep\n");
    process.kill(pid, "SIGKILL");
    await expect.poll(() => readFileSync(`/proc/${pid}/stat`, "utf8")).toContain(") Z ");
    expect(pidsMarkedBy([id])).toEqual([]);
  },
);

test("a process that may not be signalled is named", async () => {
  const child = sandbox().start("sleep", ["600"], { env: { POSTBOOK_LAUNCH: `test-${process.pid}` } });
  const { kill } = process;
  // Tests may run as root, whom nothing refuses.
  const refusing = vi.spyOn(process, "kill").mockImplementation((pid, signal) => {
    if (Math.abs(pid) === child.pid && signal) throw Object.assign(new Error("kill EPERM"), { code: "EPERM" });
    return kill(pid, signal);
  });
  const left = await endLaunches([`test-${process.pid}`], []).finally(() => refusing.mockRestore());
  expect(left).toEqual([child.pid]);
});

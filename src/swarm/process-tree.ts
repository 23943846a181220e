import { sleep } from "../machine/clock.js";
import { ancestors, type LocalProcess, livenessOf, localProcess, processInfo } from "../machine/processes.js";
import { runProgram } from "../machine/programs.js";
import { pidsMarkedBy } from "./launch-marks.js";

const GRACE_MILLISECONDS = 3000;
const KILL_MILLISECONDS = 1000;
const POLL_MILLISECONDS = 50;
/** A process may start another while it is being ended. */
const MOST_ROUNDS = 4;

function isAlive(target: LocalProcess): boolean {
  return livenessOf({ ...target, machine: "" }, "") === "alive";
}

function withPids(pids: Iterable<number>): LocalProcess[] {
  return [...pids].flatMap((pid) => processInfo(pid) ?? []).map(localProcess);
}

/** For each list of processes: those that still run, their groups and all below them, also what has moved to a session of its own. */
export async function familiesOf(lists: LocalProcess[][]): Promise<LocalProcess[][]> {
  const table = (await runProgram("ps", ["-A", "-o", "pid=,ppid=,pgid="]))
    .trim()
    .split("\n")
    .map((line) => line.trim().split(/\s+/).map(Number));
  // A launched agent may have started this very process, which then is not the launch's to end.
  const spared = new Set([process.pid, ...[...ancestors()].map(({ pid }) => pid)]);
  return lists.map((roots) => {
    // A group's number is not given out again while it has members, so only a live stranger with this pid can be in the way.
    const own = roots.filter((root) => !spared.has(root.pid) && (!processInfo(root.pid) || isAlive(root)));
    const family = new Set(own.map(({ pid }) => pid));
    for (const member of family)
      for (const [pid = 0, parent, group] of table)
        if ((parent === member || group === member) && !spared.has(pid)) family.add(pid);
    return withPids(family);
  });
}

async function signalAll(
  family: LocalProcess[],
  signals: NodeJS.Signals[],
  patienceMilliseconds: number,
): Promise<void> {
  for (const signal of signals) {
    for (const { pid } of family.filter(isAlive)) {
      try {
        process.kill(pid, signal);
      } catch {
        // It has just ended, or is another user's. The next look tells which.
      }
    }
  }
  for (let waited = 0; waited < patienceMilliseconds && family.some(isAlive); waited += POLL_MILLISECONDS)
    await sleep(POLL_MILLISECONDS);
}

/**
 * Ends all that these launches have started: what descends from the `known` processes, and what has detached itself but
 * still has a launch's mark. It asks first, and after a moment makes them. Gives the pids that it could not end.
 */
export async function endLaunches(ids: string[], known: LocalProcess[]): Promise<number[]> {
  let family = known;
  for (let round = 0; ; round++) {
    const roots = [...family, ...withPids(pidsMarkedBy(ids))];
    [family = []] = await familiesOf([roots]).catch(() => [roots.filter(isAlive)]);
    if (family.length === 0 || round === MOST_ROUNDS) break;
    // An interactive shell ignores the second, and a program under nohup the first.
    if (round === 0) await signalAll(family, ["SIGHUP", "SIGTERM"], GRACE_MILLISECONDS);
    else await signalAll(family, ["SIGKILL"], KILL_MILLISECONDS);
  }
  return family.map(({ pid }) => pid);
}

import { sleep } from "../machine/clock.js";
import { type LocalProcess, livenessOf, localProcess, processInfo } from "../machine/processes.js";
import { runProgram } from "../machine/programs.js";

const GRACE_MILLISECONDS = 3000;
const POLL_MILLISECONDS = 50;

function isAlive(target: LocalProcess): boolean {
  return livenessOf({ ...target, machine: "" }, "") === "alive";
}

/** For each of these processes: itself, its group and all below them, also what has moved to a session of its own. */
export async function familiesOf(roots: LocalProcess[]): Promise<LocalProcess[][]> {
  const table = (await runProgram("ps", ["-A", "-o", "pid=,ppid=,pgid="]))
    .trim()
    .split("\n")
    .map((line) => line.trim().split(/\s+/).map(Number));
  return roots.map((root) => {
    // A group's number is not given out again while it has members, so only a live stranger with this pid can be in the way.
    if (processInfo(root.pid) && !isAlive(root)) return [];
    const family = new Set([root.pid]);
    for (const member of family)
      for (const [pid = 0, parent, group] of table) if (parent === member || group === member) family.add(pid);
    return [...family].flatMap((pid) => processInfo(pid) ?? []).map(localProcess);
  });
}

/** Asks them to end, and after a moment makes them. Each is checked to be the same process before it is signalled. */
export async function endProcesses(family: LocalProcess[]): Promise<void> {
  const signal = (name: NodeJS.Signals): void => {
    for (const { pid } of family.filter(isAlive)) {
      try {
        process.kill(pid, name);
      } catch {
        // It has ended since it was looked at.
      }
    }
  };
  // An interactive shell ignores the second, and a program under nohup the first.
  signal("SIGHUP");
  signal("SIGTERM");
  for (let waited = 0; waited < GRACE_MILLISECONDS && family.some(isAlive); waited += POLL_MILLISECONDS)
    await sleep(POLL_MILLISECONDS);
  signal("SIGKILL");
}

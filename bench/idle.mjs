import { execFileSync } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";

const IDLE_SECONDS = 60;

/** `ps` counts whole seconds on Linux, so the scheduler's own nanoseconds are read there. */
function cpuMilliseconds(pid) {
  const [command, scale] =
    process.platform === "linux"
      ? [`cat /proc/${pid}/task/*/schedstat | awk '{ sum += $1 } END { printf "%.0f", sum }'`, 1e-6]
      : [`ps -o time= -p ${pid} | awk -F: '{ print $1 * 60 + $2 }'`, 1000];
  return Number(execFileSync("sh", ["-c", command])) * scale;
}

/** The percentage of a core that the busiest of these processes takes while nothing happens. */
export async function idleShare(pids) {
  // V8 tidies its heap once, some seconds after a start.
  await sleep(20_000);
  const before = pids.map(cpuMilliseconds);
  await sleep(IDLE_SECONDS * 1000);
  return Math.max(...pids.map((pid, index) => cpuMilliseconds(pid) - before[index])) / (IDLE_SECONDS * 10);
}

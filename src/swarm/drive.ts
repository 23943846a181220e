import type { Caller } from "../bus/caller.js";
import type { Door } from "../bus/door.js";
import { sleep } from "../machine/clock.js";
import { recordFault } from "../machine/faults.js";
import { checkIn } from "../operations/wake/check-in.js";
import type { Wake } from "../operations/wake/next-wake.js";
import type { ActivityState, TurnError } from "../store/activity.js";
import { Waker } from "../wake/waker.js";
import type { Spawned } from "./spawn-launch.js";
import type { Terminal } from "./terminal.js";

const EXIT_MILLISECONDS = 1000;

/** Stands in for the hooks and the waker of an engine that is driven over HTTP. It runs until the signal aborts. */
export async function drive(
  { engine, spec }: Spawned,
  terminal: Terminal,
  caller: Caller,
  door: Door,
  signal: AbortSignal,
  onReady: () => void,
): Promise<void> {
  let reported: Promise<unknown> = Promise.resolve();
  const report = (state: ActivityState, error?: TurnError): void => {
    const input = { moment: "aside", wakes: true, budget: 0 };
    reported = reported
      .then(() => (signal.aborted ? undefined : door.call(checkIn, input, { ...caller, activity: { state, error } })))
      .catch((fault) => recordFault("serve", fault, door.home.path));
  };
  const show = (line: string): void =>
    terminal.show(`${line.replace(/[^\P{Cc}\n]/gu, " ").replaceAll("\n", "\r\n")}\r\n`);
  const driver = await engine?.connect?.(spec, { signal, show, report });
  if (!driver) return;
  report("idle");
  await reported;
  onReady();
  let opening = spec.prompt;
  const deliver = async ({ notice }: Wake): Promise<"delivered"> => {
    await driver.submit(opening ?? notice);
    opening = undefined;
    return "delivered";
  };
  const waker = new Waker({ door, caller, courier: { path: "http", deliver }, host: "plugin", signal });
  const lost = driver.lost?.then(async () => {
    // If the process is ending, its exit status says more.
    await sleep(EXIT_MILLISECONDS);
    throw new Error("its event stream ended");
  });
  await Promise.race([waker.run(), ...(lost ? [lost] : [])]);
}

import { execFileSync } from "node:child_process";
import { rmSync, writeSync } from "node:fs";
import type { Caller } from "../src/bus/caller.js";
import type { Door } from "../src/bus/door.js";
import { openDoor } from "../src/bus/open-door.js";
import { errorCode, PostbookError } from "../src/errors.js";
import { hookCaller } from "../src/harnesses/callers.js";
import { requireHarness } from "../src/harnesses/catalog.js";
import type { HookEvent } from "../src/harnesses/harness.js";
import { ifStillRunning } from "../src/machine/clock.js";
import { recordFault } from "../src/machine/faults.js";
import { isSwitchedOff } from "../src/machine/opt-out.js";
import { thisProcess } from "../src/machine/processes.js";
import { ownProgram } from "../src/machine/programs.js";
import { answerHook, fitHook, HELD_UP_MILLISECONDS, momentOf, onlooker } from "../src/wake/answer-hook.js";
import { followTools } from "../src/wake/follow-tools.js";
import { judgeEdit } from "../src/wake/judge-edit.js";
import { storeMissed } from "./catch-up.js";
import { keepMissed, startCatchingUp } from "./missed.js";

const ASKING_MILLISECONDS = 2000;

function print(output: object | undefined): void {
  if (output) writeSync(1, `${JSON.stringify(output)}\n`);
}

export async function runHook(name: string, argument: string | undefined, input: string): Promise<void> {
  const startedAt = Date.now();
  const harness = requireHarness(name);
  const payload = JSON.parse(input);
  const read = harness.readHook?.(payload, argument);
  if (!read || isSwitchedOff(payload.cwd ?? process.cwd())) return;
  if ("output" in read) return print(read.output);

  if (read.isSubagent && read.moment === "end") return;
  const error = read.findError?.();
  const event: HookEvent = error
    ? { ...read, moment: "aside", state: "failed", error }
    : { ...read, moment: momentOf(read) };
  const caller = withTerminal(hookCaller(harness, event), event);

  let kept: string | undefined;
  const keep = (): void => {
    kept ??= keepMissed(startedAt, { moment: event.moment, caller, process: thisProcess() });
    startCatchingUp();
  };
  // The process exits as soon as this returns, so neither the timer nor the store is closed: the harness would wait for that.
  ifStillRunning(HELD_UP_MILLISECONDS, keep);
  try {
    const door = await openDoor({ skipsUpkeep: true });
    await answerHook(event, caller, door, print, storeMissed(door, caller)).catch((error) =>
      answerWithoutName(error, event, caller, door),
    );
    if (kept) rmSync(kept, { force: true });
  } catch (error) {
    if (/^store_(unavailable|outdated)$/.test(errorCode(error))) keep();
    throw error;
  }
}

/** To ask a daemon takes a WebSocket client, which no other hook should have to load. */
function withTerminal(caller: Caller, { moment }: HookEvent): Caller {
  const { session } = caller;
  if (moment !== "start" || !session?.isShared || !session.conversation) return caller;
  try {
    const command = [ownProgram(), "waker", "terminal", JSON.stringify(session)];
    const terminal = execFileSync(process.execPath, command, { encoding: "utf8", timeout: ASKING_MILLISECONDS });
    return terminal ? { ...caller, session: { ...session, terminal } } : caller;
  } catch (error) {
    recordFault(`hook ${session.harness}`, error);
    return caller;
  }
}

/** Reservations and the stop hold also for a session that has no name. If it was refused one, it is told why. */
async function answerWithoutName(error: unknown, event: HookEvent, caller: Caller, door: Door): Promise<void> {
  const { code, message, hint } = PostbookError.from(error);
  if (!/^(no_identity|forbidden|invalid_input|too_large)$/.test(code)) throw error;
  // A headless run without a name, or a session whose name was taken, is no fault.
  if (code !== "no_identity") recordFault(`hook ${caller.session?.harness}`, error);
  const reserved = await judgeEdit(event.starting?.edits ?? [], onlooker(caller), door);
  const changed = await followTools(
    { event, caller, agent: null, hasChanges: false, isRefused: !!reserved.deny },
    door,
  );
  const deny = reserved.deny ?? changed.deny;
  const isTold = event.moment === "start" && !caller.session?.isHeadless;
  const context = isTold ? `Postbook: this session has no name. ${message} ${hint}` : changed.warning;
  print(event.reply({ context: fitHook(context), deny: fitHook(deny) }));
}

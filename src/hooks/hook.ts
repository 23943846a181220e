import { execFileSync } from "node:child_process";
import { rmSync, writeSync } from "node:fs";
import type { Caller } from "../bus/caller.js";
import { Dispatcher } from "../bus/dispatcher.js";
import { recordFault } from "../bus/faults.js";
import { thisProcess } from "../bus/processes.js";
import { PostbookError } from "../errors.js";
import { errorCode } from "../events/store-errors.js";
import { hookCaller } from "../harnesses/callers.js";
import { requireHarness } from "../harnesses/catalog.js";
import type { HookEvent } from "../harnesses/harness.js";
import { isSwitchedOff } from "../harnesses/opt-out.js";
import { LIMITS } from "../limits.js";
import { startOf } from "../operations/fit.js";
import { leave } from "../operations/sessions/leave.js";
import { reportWake } from "../operations/wake/report-wake.js";
import { storeMissed } from "./catch-up.js";
import { checkInAs } from "./check-in.js";
import { judgeEdit } from "./judge-edit.js";
import { keepMissed, startCatchingUp } from "./missed.js";

/** Some hooks are killed after a second, so one that is held up saves its report well before that. */
const HELD_UP_MILLISECONDS = 400;
const ASKING_MILLISECONDS = 2000;

function print(output: object | undefined): void {
  if (output) writeSync(1, `${JSON.stringify(output)}\n`);
}

const fit = (text: string | undefined): string | undefined => text && startOf(text, LIMITS.hookCharacters);

export async function runHook(name: string, argument: string | undefined, input: string): Promise<void> {
  const startedAt = Date.now();
  const harness = requireHarness(name);
  const payload = JSON.parse(input);
  const read = harness.readHook?.(payload, argument);
  if (!read || isSwitchedOff(payload.cwd ?? process.cwd())) return;
  if ("output" in read) return print(read.output);

  // A subagent would use up a notice that its parent never sees.
  const event: HookEvent = read.isSubagent ? { ...read, moment: "aside" } : read;
  if (read.isSubagent && read.moment === "end") return;
  const caller = withTerminal(hookCaller(harness, event), event);

  let kept: string | undefined;
  const keep = (): void => {
    kept ??= keepMissed(startedAt, { moment: event.moment, caller, process: thisProcess() });
    startCatchingUp();
  };
  const timer = setTimeout(keep, HELD_UP_MILLISECONDS);
  try {
    const dispatcher = await Dispatcher.open({ isHurried: true });
    await answer(event, caller, dispatcher)
      .catch((error) => answerWithoutName(error, event, caller, dispatcher))
      .finally(() => dispatcher.close());
    if (kept) rmSync(kept, { force: true });
  } catch (error) {
    if (/^store_(unavailable|outdated)$/.test(errorCode(error))) keep();
    throw error;
  } finally {
    clearTimeout(timer);
  }
}

/** To ask a daemon takes a WebSocket client, which no other hook should have to load. */
function withTerminal(caller: Caller, { moment }: HookEvent): Caller {
  const { session } = caller;
  if (moment !== "start" || !session?.isShared || !session.conversation) return caller;
  try {
    const command = [process.argv[1] as string, "waker", "terminal", session.conversation];
    const terminal = execFileSync(process.execPath, command, { encoding: "utf8", timeout: ASKING_MILLISECONDS });
    return terminal ? { ...caller, session: { ...session, terminal } } : caller;
  } catch (error) {
    recordFault("hook codex", error);
    return caller;
  }
}

/** Reservations hold also for a session that has no name. If it was refused one, it is told why. */
async function answerWithoutName(
  error: unknown,
  event: HookEvent,
  caller: Caller,
  dispatcher: Dispatcher,
): Promise<void> {
  const { code, message, hint } = PostbookError.from(error);
  if (!/^(no_identity|forbidden|invalid_input|too_large)$/.test(code)) throw error;
  // A headless run without a name, or a session whose name was taken, is no fault.
  if (code !== "no_identity") recordFault(`hook ${caller.session?.harness}`, error);
  const { deny } = await judgeEdit(event.files ?? [], { ...caller, surface: "cli", fixedName: undefined }, dispatcher);
  const isTold = event.moment === "start" && !caller.session?.isHeadless;
  const context = isTold ? `Postbook: this session has no name. ${message} ${hint}` : undefined;
  print(event.reply({ context: fit(context), deny: fit(deny) }));
}

async function answer(event: HookEvent, caller: Caller, dispatcher: Dispatcher): Promise<void> {
  const { moment, isMute, files = [] } = event;
  await storeMissed(dispatcher, caller);
  if (moment === "end") return void (await dispatcher.call(leave, {}, caller));

  const { context, wake, others_hold_files } = await checkInAs(caller, moment, dispatcher, { isLate: isMute });
  const { deny, warning } = others_hold_files ? await judgeEdit(files, caller, dispatcher) : {};
  print(
    event.reply({
      context: fit([context, warning].filter(Boolean).join("\n")) || undefined,
      deny: fit(deny),
      continue_with: wake?.notice,
    }),
  );

  // Only what has been written out counts as delivered.
  if (wake)
    await dispatcher.call(
      reportWake,
      { upto_seq: wake.upto_seq, outcome: "delivered" },
      { ...caller, activity: { state: "busy" } },
    );
}

import { writeSync } from "node:fs";
import type { Caller } from "../bus/caller.js";
import { Dispatcher } from "../bus/dispatcher.js";
import { errorCode } from "../events/store-errors.js";
import { hookCaller } from "../harnesses/callers.js";
import { requireHarness } from "../harnesses/catalog.js";
import type { HookEvent } from "../harnesses/harness.js";
import { isSwitchedOff } from "../harnesses/opt-out.js";
import { LIMITS } from "../limits.js";
import { startOf } from "../operations/fit.js";
import { leave } from "../operations/sessions/leave.js";
import { type CheckedIn, checkIn, type Moment } from "../operations/wake/check-in.js";
import { reportWake } from "../operations/wake/report-wake.js";
import { loadSettings } from "../settings.js";
import { startWaker } from "../wake/start-waker.js";
import { judgeEdit } from "./judge-edit.js";

function print(output: object | undefined): void {
  if (output) writeSync(1, `${JSON.stringify(output)}\n`);
}

export async function runHook(name: string, argument: string | undefined, input: string): Promise<void> {
  const harness = requireHarness(name);
  const payload = JSON.parse(input);
  const event = harness.readHook?.(payload, argument);
  if (!event || isSwitchedOff(payload.cwd ?? process.cwd())) return;
  if ("output" in event) return print(event.output);

  const dispatcher = await Dispatcher.open({ isHurried: true });
  const caller = hookCaller(harness, event);
  try {
    await answer(event, caller, dispatcher);
  } catch (error) {
    // A headless run without a name, or a session whose name was taken, is no fault. Reservations hold for it too.
    if (errorCode(error) !== "no_identity") throw error;
    const { deny } = await judgeEdit(event.files ?? [], { ...caller, surface: "cli" }, dispatcher);
    print(event.reply({ deny: deny && startOf(deny, LIMITS.hookCharacters) }));
  } finally {
    await dispatcher.close();
  }
}

export function checkInAs(caller: Caller, moment: Moment, dispatcher: Dispatcher): Promise<CheckedIn> {
  const { settings } = loadSettings(dispatcher.runtime.home.path);
  const wakes = settings["wake.enabled"] && !caller.session?.isHeadless;
  return dispatcher.call(checkIn, { moment, wakes, budget: settings["wake.budget"] }, caller);
}

async function answer(event: HookEvent, caller: Caller, dispatcher: Dispatcher): Promise<void> {
  const { moment, isSubagent, files = [] } = event;
  if (moment === "end") return void (isSubagent || (await dispatcher.call(leave, {}, caller)));

  // A subagent would use up a notice that its parent never sees.
  const { context, wake, others_hold_files, waker } = await checkInAs(
    caller,
    isSubagent ? "aside" : moment,
    dispatcher,
  );
  const { deny, warning } = others_hold_files ? await judgeEdit(files, caller, dispatcher) : {};
  const fit = (text: string | undefined): string | undefined => text && startOf(text, LIMITS.hookCharacters);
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
  // Codex may not have started its MCP server, so no waker can live there.
  if (
    caller.session?.harness === "codex" &&
    !caller.session.isHeadless &&
    waker === null &&
    (moment === "start" || moment === "turn_end")
  ) {
    startWaker("queue", caller.session, dispatcher.runtime.home.path);
  }
}

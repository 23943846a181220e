import type { Caller } from "../bus/caller.js";
import type { Door } from "../bus/door.js";
import { errorCode } from "../errors.js";
import { KNOWN_HARNESSES } from "../harnesses/catalog.js";
import { excerptOf, type HookEvent } from "../harnesses/harness.js";
import { LIMITS } from "../limits.js";
import { agentOfSession } from "../operations/changes/before-tool.js";
import type { Verdict } from "../operations/changes/stop-once.js";
import { startOf } from "../operations/fit.js";
import { noteLastWords } from "../operations/owed/last-words.js";
import { leave } from "../operations/sessions/leave.js";
import { type CheckedIn, checkIn, type Moment } from "../operations/wake/check-in.js";
import { reportWake } from "../operations/wake/report-wake.js";
import { startWaker } from "../operations/wake/waker-processes.js";
import { loadSettings } from "../settings.js";
import { followTools } from "./follow-tools.js";
import { judgeEdit } from "./judge-edit.js";

/** Some hooks are killed after a second, so one that is held up does what it can well before that. */
export const HELD_UP_MILLISECONDS = 400;

/** Speaks for a session, and sees to it that one which needs a waker of its own has it. */
export async function checkInAs(
  caller: Caller,
  moment: Moment,
  door: Door,
  { isLate = false, isWoken = false } = {},
): Promise<CheckedIn> {
  const { path } = door.home;
  const { settings } = loadSettings(path);
  const { session } = caller;
  const wakes = settings["wake.enabled"] && !!session && !session.isHeadless;
  const input = { moment, wakes, budget: settings["wake.budget"], is_late: isLate, is_woken: isWoken };
  const checkedIn = await door.call(checkIn, input, caller);
  const { waker, participation } = checkedIn;
  if (!session || session.isHeadless || waker !== null || moment === "aside") return checkedIn;
  const own =
    participation === "tmux" ? "tmux" : KNOWN_HARNESSES.find(({ name }) => name === session.harness)?.wakerProcess;
  if (own) startWaker(own, session, path);
  return checkedIn;
}

export function fitHook(text: string | undefined): string | undefined {
  return text ? startOf(text, LIMITS.hookCharacters) : undefined;
}

/** A subagent would use up a notice that its parent never sees. */
export function momentOf({ moment, isSubagent }: Pick<HookEvent, "moment" | "isSubagent">): HookEvent["moment"] {
  return isSubagent ? "aside" : moment;
}

/** The caller as one who needs nothing to be stored first, neither a name nor a state. */
export function onlooker({ activity: _, ...caller }: Caller): Caller {
  return { ...caller, surface: "cli", fixedName: undefined };
}

function isHeldUp(work: Promise<unknown>): Promise<boolean> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, HELD_UP_MILLISECONDS, true);
    work
      .then(
        () => resolve(false),
        (error) => resolve(errorCode(error) === "store_unavailable"),
      )
      .finally(() => clearTimeout(timer));
  });
}

/**
 * What every hook does, whether it is a command or a request. `say` hands the answer to the harness, and
 * `storingEarlier` is the storing of what the session's earlier hooks could not store.
 */
export async function answerHook(
  event: Omit<HookEvent, "id" | "cwd">,
  caller: Caller,
  door: Door,
  say: (output: object | undefined) => void,
  storingEarlier: Promise<void> = Promise.resolve(),
): Promise<void> {
  const moment = momentOf(event);
  if (moment === "end") {
    await storingEarlier;
    await door.call(leave, {}, caller);
    return void (await followTools({ event, caller, agent: null, hasChanges: false }, door));
  }

  const files = (event.warnsLate ? event.finished?.[0] : event.starting)?.edits ?? [];
  const checkingIn = storingEarlier.then(() =>
    checkInAs(caller, moment, door, { isLate: event.isMute, isWoken: event.isWoken }),
  );
  // A reservation and the stop must hold also while nothing can be written.
  let early: Verdict | undefined;
  if ((files.length > 0 || event.starting) && (await isHeldUp(checkingIn))) {
    const reserved = await judgeEdit(files, onlooker(caller), door);
    const agent = event.starting && (await door.call(agentOfSession, caller.session?.key ?? ""));
    if (agent) early = await followTools({ event, caller, agent, hasChanges: false, isRefused: !!reserved.deny }, door);
    const deny = reserved.deny ?? early?.deny;
    if (deny) {
      say(event.reply({ deny: fitHook(deny) }));
      // Only a failure of the store is left to report. Any other would be answered a second time.
      return void (await checkingIn.catch((error) => errorCode(error).startsWith("store_") && Promise.reject(error)));
    }
  }
  const { agent, context, more_context, for_person, wake, wants_last_words, others_hold_files, has_changes } =
    await checkingIn;
  const reserved = others_hold_files ? await judgeEdit(files, caller, door, agent) : {};
  const position = door.changes.position();
  const changed =
    early ?? (await followTools({ event, caller, agent, hasChanges: has_changes, isRefused: !!reserved.deny }, door));
  // This very hook may have found a loss.
  const mayHaveNews =
    (moment === "boundary" || moment === "start") && !event.isMute && door.changes.position() > position;
  const news = mayHaveNews
    ? await checkInAs({ ...caller, activity: {} }, "boundary", door).catch(() => undefined)
    : undefined;
  const text = [context, more_context, news?.context, news?.more_context, reserved.warning, changed.warning]
    .filter(Boolean)
    .join("\n");
  const deny = reserved.deny ?? changed.deny;
  say(event.reply({ context: fitHook(text), deny: fitHook(deny), continue_with: wake?.notice, for_person }));

  const words = wants_last_words && excerptOf(event.lastWords ?? (await event.findLastWords?.()));
  if (words) await door.call(noteLastWords, { words }, { ...caller, activity: {} });

  // Only what has been said counts as delivered.
  if (wake)
    await door.call(
      reportWake,
      { upto_seq: wake.upto_seq, outcome: "delivered" },
      { ...caller, activity: { state: "busy" } },
    );
}

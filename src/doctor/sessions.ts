import { type Finding, fault, note, ok } from "../findings.js";
import { KNOWN_HARNESSES, SETUPS } from "../harnesses/catalog.js";
import { LIMITS } from "../limits.js";
import { REMEDIES } from "../operations/director/session-needs.js";
import { spanOf } from "../operations/input/time.js";
import type { Backlog } from "../operations/mail/backlog.js";
import { TERMINAL } from "../operations/sessions/seat.js";
import type { SessionList } from "../operations/wake/list-sessions.js";
import { OBSTACLES } from "../operations/wake/obstacle-words.js";
import type { SessionView } from "../operations/wake/session-view.js";
import { count } from "../phrases.js";

function withoutWaker({ agent, harness }: SessionView): Finding {
  const expected = Object.values(SETUPS)
    .find(({ name }) => name === harness)
    ?.withoutWaker?.(agent);
  if (expected) return expected;
  return fault(agent, `The waker of its ${harness} session is not running.`, "Prompt the session once, or restart it.");
}

function checkSession(session: SessionView): Finding {
  const { agent, harness, hooked, participation, waker, obstacle, error, failure, outdated } = session;
  if (outdated)
    return fault(agent, `Its ${harness} session still runs Postbook ${outdated}.`, "Restart or resume that session.");
  if (!hooked && !waker) {
    const canHook = KNOWN_HARNESSES.some(({ name, readHook }) => name === harness && readHook);
    return note(
      agent,
      `No hook has spoken for its ${harness} session, so it sees mail only when it looks.`,
      canHook ? "Run `postbook install`, and restart it." : "Tell it to call wait when it has nothing to do.",
    );
  }
  if (failure) return fault(agent, `Its last wake failed: ${failure}.`, `postbook wake now ${agent}`);
  if (error)
    return fault(agent, `Its last turn ended in an error: ${error}`, `Mend that, then: postbook wake now ${agent}`);
  if (participation === "off" || participation === "turn_end")
    return note(agent, "It is not woken when idle.", `postbook wake enable ${agent}`);
  if (!waker) return withoutWaker(session);
  const remedy = obstacle && REMEDIES[obstacle]?.(agent);
  return remedy
    ? note(agent, `It is not woken: it ${OBSTACLES[obstacle]}.`, remedy)
    : ok(agent, `${harness}, woken by ${waker}`);
}

export function checkSessions({ sessions, paused }: SessionList): Finding[] {
  return [
    ...(paused ? [note("Waking", "It is paused for every agent.", "postbook wake resume")] : []),
    ...sessions.filter(({ harness }) => harness !== TERMINAL).map(checkSession),
  ];
}

export function checkBacklog([oldest]: Backlog[]): Finding[] {
  if (!oldest) return [ok("Mail", "Nothing is unread")];
  const age = Date.now() - Date.parse(oldest.oldest_at);
  const detail = `The oldest unread has waited ${spanOf(age)} for ${oldest.agent}, who has ${count(oldest.unread, "message")}${oldest.online ? "" : " and is offline"}`;
  return [
    age < LIMITS.staleAfterSeconds * 1000
      ? ok("Mail", detail)
      : note("Mail", `${detail}.`, `postbook inbox --of ${oldest.agent}`),
  ];
}

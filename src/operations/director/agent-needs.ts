import { DIRECTOR } from "../../events/catalog.js";
import * as launches from "../../projections/launches.js";
import * as roster from "../../projections/roster.js";
import * as sessions from "../../projections/sessions.js";
import * as threads from "../../projections/threads.js";
import type { QueryContext } from "../context.js";
import type { Dependencies } from "../owed/dependencies.js";
import { lastWordsOf, type Stall, stallOf } from "../owed/stall.js";
import { mapInSteps, type Steps } from "../steps.js";
import { OBSTACLES } from "../wake/obstacle-words.js";
import { type Around, aboutDebts, describeDebts } from "./about-debts.js";
import type { Finding } from "./need.js";
import { orphanedWork } from "./orphaned-work.js";
import { outdated, standstill, stuckAtStart } from "./session-needs.js";
import { staleWork } from "./stale-work.js";

/** Each agent that cannot go on. What stops its session also explains its work, so it has one entry. */
export function* agentNeeds(dependencies: Dependencies, context: QueryContext): Steps<Finding[]> {
  const { tables } = context;
  const open = sessions.allOpen(tables);
  const online = [...new Set(open.map(({ agent }) => agent))];
  const running = online.flatMap((agent) => roster.byId(tables, agent) ?? []);
  const heldUp = new Map<string, string[]>();
  yield* mapInSteps(running, ({ id, name }) => {
    for (const other of dependencies.holdingUp(id)) heldUp.set(other, [...(heldUp.get(other) ?? []), name]);
  });

  const agents = new Set([
    ...online,
    ...launches.live(tables).map(({ agent }) => agent),
    ...threads.allDebtors(tables),
  ]);
  agents.delete(DIRECTOR);
  const found = yield* mapInSteps(
    agents,
    (agent): Finding[] => {
      const waiting = heldUp.get(agent)?.sort();
      const stopped = [
        ...sessions.openOf(tables, agent).flatMap((session) => standstill(session, dependencies, context) ?? []),
        ...stuckAtStart(agent, context),
      ];
      const own =
        stopped.length > 0 ? stopped : stuckWork(agent, { dependencies, running, isAwaited: !!waiting }, context);
      return own.map((need) => ({ ...need, ...(waiting && { waiting }) }));
    },
    (agent) => 4 + dependencies.debtsOf(agent).length / 10,
  );
  return [...found.flat(), ...open.flatMap((session) => outdated(session, context))];
}

/** An agent's one need, if it owes work that is neither moving nor rightly waiting. */
function stuckWork(agent: string, around: Around, context: QueryContext): Finding[] {
  const { dependencies } = around;
  if (dependencies.debtsOf(agent).length === 0) return [];
  const stall = stallOf(agent, dependencies, context);
  const need = stall
    ? stalled(stall, context)
    : (orphanedWork(agent, around, context) ?? staleWork(agent, around, context));
  return need ? [need] : [];
}

function stalled(stall: Stall, context: QueryContext): Finding {
  const { session, debts, since, obstacle } = stall;
  const need = aboutDebts(session.agent, debts, since, context);
  const [what, command] = [describeDebts(debts, context), `postbook go ${need.agent}`];
  if (obstacle)
    return { kind: "wake_failed", ...need, text: `has not seen ${what}: it ${OBSTACLES[obstacle]}`, command };
  return {
    kind: "stalled",
    ...need,
    text: `has stalled with ${what}`,
    subject: lastWordsOf(stall, context)?.text,
    command,
  };
}

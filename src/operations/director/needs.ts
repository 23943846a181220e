import { sha256 } from "../../events/hash.js";
import * as needs from "../../projections/needs.js";
import * as roster from "../../projections/roster.js";
import * as wakes from "../../projections/wakes.js";
import { lastingConflicts } from "../changes/needs.js";
import type { QueryContext } from "../context.js";
import type { Dependencies } from "../owed/dependencies.js";
import { sealedNeeds } from "../sealed/needs.js";
import type { Steps } from "../steps.js";
import { stuckHeldWork } from "../work/needs.js";
import { agentNeeds } from "./agent-needs.js";
import { mailNeeds, questions } from "./mail-needs.js";
import { emptySlots, nameTrouble } from "./name-needs.js";
import { type Finding, NEVER, type Need } from "./need.js";

const KEY_CHARACTERS = 8;

export type OpenNeed = Finding & Pick<Need, "key">;

/** Everything that needs the director, apart from what they have dismissed. */
export function* openNeeds(dependencies: Dependencies, context: QueryContext): Steps<OpenNeed[]> {
  const { tables } = context;
  const found = [
    ...(yield* questions(context)),
    ...(yield* agentNeeds(dependencies, context)),
    ...(yield* stuckHeldWork(context)),
    ...nameTrouble(context),
    ...lastingConflicts(context),
    ...emptySlots(context),
    ...paused(context),
    ...sealedNeeds(context),
    ...(yield* mailNeeds(context)),
  ];
  const keyOf = ({ kind, agent, since, cause = since }: Finding): string =>
    sha256(JSON.stringify([kind, roster.idOf(tables, agent ?? ""), cause])).slice(0, KEY_CHARACTERS);
  return found.map((need) => ({ ...need, key: keyOf(need) })).filter(({ key }) => !needs.isDismissed(tables, key));
}

export function needView({ cause: _cause, quietSeconds: _quiet, ...need }: OpenNeed): Need {
  return need;
}

function paused({ tables }: QueryContext): Finding[] {
  const since = wakes.pausedSince(tables);
  const command = "postbook wake resume";
  return since ? [{ kind: "paused", agent: null, text: "Waking is paused", since, command, quietSeconds: NEVER }] : [];
}

import type { WakePath } from "../../events/catalog.js";
import { type Draft, ofType } from "../../events/event.js";
import * as inbox from "../../projections/inbox.js";
import * as reservations from "../../projections/reservations.js";
import * as sessions from "../../projections/sessions.js";
import * as teams from "../../projections/teams.js";
import * as wakes from "../../projections/wakes.js";
import type { DecisionContext } from "../context.js";
import { FLAG } from "../input/fields.js";
import { command } from "../operation.js";
import { bind } from "../sessions/binding.js";
import { resumable } from "../sessions/join.js";
import { leaseWake } from "./claim.js";
import { BUDGET, type Wake, wakeAmong } from "./next-wake.js";
import { liveWaker } from "./session-view.js";
import { briefing, mailNotice } from "./words.js";

/** `start` begins a conversation, `boundary` is a prompt or a tool's end, and `aside` is where nothing can be said. */
const MOMENTS = ["start", "boundary", "turn_end", "aside"] as const;
export type Moment = (typeof MOMENTS)[number];

export interface CheckedIn {
  /** Text for the model's context. */
  context?: string;
  /** A reason to go on with the turn. It is leased, so report its delivery. */
  wake?: Wake;
  /** Whether an edit has to be checked at all. */
  others_hold_files: boolean;
  waker: WakePath | null;
}

export const checkIn = command({
  name: "check_in",
  description: "What a hook has to say at this moment of the caller's session.",
  access: "named",
  fields: {
    moment: { type: "string", enum: MOMENTS },
    wakes: { ...FLAG, description: "Whether a new session may be woken when idle" },
    budget: BUDGET,
  },
  required: ["moment", "budget"],
  usesPlace: ({ moment }) => (moment === "start" ? "current" : undefined),
  settlesFor: ({ moment }) => moment === "start",
  isMostlyIdle: true,

  decide({ moment, wakes: isWakeable = false, budget }, context): Draft[] {
    const { tables, actor } = context;
    const registration = register(isWakeable, context);
    const switched = moment === "start" ? switchConversation(context) : [];
    if (switched.length > 0) return [...switched, ...registration];
    if (moment === "turn_end") return [...registration, ...leaseWake({ path: "turn_end", budget }, context)];
    const news = moment !== "aside" && inbox.newsSince(tables, actor.id, toldSeq(context));
    return news
      ? [...registration, { type: "wake.mentioned", data: { agent: actor.id, upto_seq: news.upto_seq } }]
      : registration;
  },

  result(events, { moment }, context): CheckedIn {
    const { tables, actor } = context;
    const text =
      moment === "start"
        ? briefing({ ...context, actor: { ...actor, id: ofType(events, "session.bound")[0]?.data.agent ?? actor.id } })
        : ofType(events, "wake.mentioned").length > 0 && mailNotice(context);
    const wake = wakeAmong(events, context);
    return {
      ...(text && { context: text }),
      ...(wake && { wake }),
      others_hold_files: reservations.isAnyHeldExcept(tables, actor.id),
      waker: liveWaker(actor.session ?? "", context) ?? null,
    };
  },
});

/** A running harness can resume an earlier conversation, which then has its own agent back. */
function switchConversation(context: DecisionContext): Draft[] {
  const { tables, actor, session, fixedName } = context;
  const former = session && fixedName === undefined && !teams.slotOf(tables, actor.id) && resumable(session, context);
  return former ? bind(session, former.agent, context) : [];
}

/** A wake that is on its way has said it already. */
function toldSeq({ tables, actor }: DecisionContext): number {
  const { state, upto_seq } = wakes.cursorOf(tables, actor.id);
  return Math.max(wakes.notifiedSeq(tables, actor.id), state === "leased" ? upto_seq : 0);
}

function register(isWakeable: boolean, { tables, actor, session: described }: DecisionContext): Draft[] {
  const session = sessions.byId(tables, actor.session);
  const conversation = described?.conversation;
  if (!session || (session.is_hooked && (conversation ?? session.conversation) === session.conversation)) return [];
  const participation = session.participation ?? (isWakeable ? "native" : "turn_end");
  return [
    {
      type: "session.hooked",
      data: { session: session.id, agent: session.agent, participation, ...(conversation && { conversation }) },
    },
  ];
}

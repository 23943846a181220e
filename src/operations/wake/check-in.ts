import type { EventData, Participation, WakePath } from "../../events/catalog.js";
import { type Draft, ofType } from "../../events/event.js";
import * as changes from "../../projections/changes.js";
import * as inbox from "../../projections/inbox.js";
import * as reservations from "../../projections/reservations.js";
import * as sessions from "../../projections/sessions.js";
import * as teams from "../../projections/teams.js";
import * as wakes from "../../projections/wakes.js";
import { standingWith } from "../agents/placement.js";
import type { DecisionContext } from "../context.js";
import { newlyQueued } from "../files/awaited-grant.js";
import { FLAG } from "../input/fields.js";
import { command } from "../operation.js";
import { newlyAwaited } from "../owed/awaited.js";
import { wantsLastWords } from "../owed/last-words.js";
import { bind } from "../sessions/binding.js";
import { ownAgent } from "../sessions/come-back.js";
import { originAfter } from "../sessions/origin.js";
import { inviteIfOffered } from "../work/invite.js";
import { leaseWake } from "./attempt.js";
import { briefing } from "./briefing.js";
import { BUDGET, type Wake, wakeAmong } from "./next-wake.js";
import { liveWaker } from "./obstacles.js";
import { noteChance, takeBack } from "./outcomes.js";
import { followGrants, toSay } from "./said.js";
import { mailForPerson, noticeFor } from "./words.js";

/** `start` begins a conversation, `boundary` is a prompt or a tool's end, and `aside` is where nothing can be said. */
const MOMENTS = ["start", "boundary", "turn_end", "aside"] as const;
export type Moment = (typeof MOMENTS)[number];

export interface CheckedIn {
  agent: string;
  /** Text for the model's context. */
  context?: string;
  /** More of it, which git had to be asked for. */
  more_context?: string;
  /** Text that only the person at the terminal is to see. */
  for_person?: string;
  /** The turn is over, and its last words are worth keeping. */
  wants_last_words?: true;
  /** A reason to go on with the turn. It is leased, so report its delivery. */
  wake?: Wake;
  /** Whether an edit has to be checked at all. */
  others_hold_files: boolean;
  /** Whether it has uncommitted changes that could be lost. */
  has_changes: boolean;
  waker: WakePath | null;
  participation: Participation | null;
}

export const checkIn = command({
  name: "check_in",
  description: "What a hook has to say at this moment of the caller's session.",
  access: "named",
  fields: {
    moment: { type: "string", enum: MOMENTS },
    wakes: { ...FLAG, description: "Whether a new session may be woken when idle" },
    budget: BUDGET,
    is_late: { ...FLAG, description: "Nothing can be said, though the moment would allow it" },
    is_woken: { ...FLAG, description: "The prompt is a notice of Postbook's" },
  },
  required: ["moment", "budget"],
  usesPlace: ({ moment }) => (moment === "start" ? "current" : undefined),
  isMostlyIdle: true,
  prepare: inviteIfOffered,

  decide({ moment, wakes: isWakeable = false, budget, is_late = false, is_woken }, context): Draft[] {
    const { tables, actor } = context;
    const session = sessions.byId(tables, actor.session);
    // A subagent may outlast the conversation that started it.
    const told = moment === "aside" && session?.conversation ? undefined : context.session?.conversation;
    const conversation = told === session?.conversation ? undefined : told;
    const switched = session && conversation ? switchConversation(session, context) : [];
    const canSpeak = !is_late && (moment === "start" || moment === "boundary");
    const owesBriefing = switched.length > 0 || session?.is_briefed === 0;
    const news: Partial<EventData["session.hooked"]> = {
      ...(conversation && session && { conversation, ...originAfter(session, conversation, context) }),
      ...(session?.guess && isInTurn(moment, context) && { is_prompted: true }),
      ...(canSpeak && owesBriefing && { is_briefed: true }),
      ...(!canSpeak && session?.is_briefed && (moment === "start" || switched.length > 0) && { is_briefed: false }),
    };
    const hooked = session ? register(session, news, isWakeable) : [];
    if (switched.length > 0) return [...hooked, ...switched];
    if (conversation && session?.conversation) hooked.push(...takeBack("its conversation was cleared", context));

    if (moment === "turn_end") {
      const mayGoOn = !is_late && !owesBriefing;
      return [...hooked, ...noteChance(context), ...(mayGoOn ? leaseWake({ path: "turn_end", budget }, context) : [])];
    }
    return canSpeak
      ? [...hooked, ...mention({ moment, hasRoom: moment !== "start" && !owesBriefing, isWoken: !!is_woken }, context)]
      : hooked;
  },

  async afterCommit(events, { is_woken = false }, context) {
    const texts = await followGrants(events, is_woken, context);
    return texts.length > 0 ? { more_context: texts.join("\n") } : undefined;
  },

  result(events, { moment, is_late, is_woken }, context): CheckedIn {
    const { tables, actor, presence } = context;
    const own = ofType(events, "session.bound").find(({ data }) => data.session === actor.session);
    const hooked = ofType(events, "session.hooked")[0]?.data;
    const isBriefing = (moment === "start" && !is_late) || hooked?.is_briefed;
    const [mentioned] = ofType(events, "wake.mentioned");
    const text = isBriefing
      ? briefing({ ...context, actor: { ...actor, id: own?.data.agent ?? actor.id } }, !own && hooked?.is_prompted)
      : mentioned && noticeFor(mentioned, context);
    const wake = wakeAmong(events, context);
    const forPerson = (text || wake || is_woken) && !own && mailForPerson(context);
    return {
      agent: own?.data.agent ?? actor.id,
      ...(text && { context: text }),
      ...(forPerson && { for_person: forPerson }),
      ...(moment === "turn_end" && !wake && wantsLastWords(context) && { wants_last_words: true }),
      ...(wake && { wake }),
      others_hold_files: reservations.isAnyHeldExcept(tables, actor.id),
      has_changes: changes.hasAny(tables, actor.id),
      waker: liveWaker(presence.activityOf(actor.session ?? ""), presence) ?? null,
      participation: sessions.byId(tables, actor.session)?.participation ?? null,
    };
  },
});

/** A running harness can resume an earlier conversation, which then has its own agent back. */
function switchConversation(current: sessions.Session, context: DecisionContext): Draft[] {
  const { tables, actor, session, fixedName } = context;
  if (!session) return [];
  const known = sessions.agentOfConversation(tables, session.conversation);
  const isFixed = fixedName !== undefined && !current.denied && !teams.slotOf(tables, known ?? "");
  if (known === undefined || known === actor.id || isFixed) return [];
  const here = context.place ? context : standingWith(actor.id, context);
  const own = ownAgent(session, here);
  return own ? [...own.drafts, ...bind(session, own.id, here, own.arrival)] : [];
}

/** A briefing leaves no room for Postbook's own news, which then wait for the next hook. */
function mention(
  { moment, hasRoom, isWoken }: { moment: Moment; hasRoom: boolean; isWoken: boolean },
  context: DecisionContext,
): Draft[] {
  const { tables, actor } = context;
  const mail = inbox.newsSince(tables, actor.id, toldSeq(context));
  const awaited = moment === "boundary" && newlyAwaited(context);
  const { seqs: said_seqs = [], read = [] } =
    hasRoom && inbox.unreadCount(tables, actor.id) > 0 ? toSay(!isWoken, context) : {};
  const queued = hasRoom && newlyQueued(context);
  if (!mail && !awaited && !queued && said_seqs.length === 0) return read;
  const upto_seq = mail?.upto_seq ?? wakes.notifiedSeq(tables, actor.id);
  const data = { agent: actor.id, upto_seq, ...awaited, ...queued, ...(said_seqs.length > 0 && { said_seqs }) };
  return [{ type: "wake.mentioned", data }, ...read];
}

/** A wake that is on its way has said it already. */
function toldSeq({ tables, actor }: DecisionContext): number {
  const { state, upto_seq } = wakes.cursorOf(tables, actor.id);
  return Math.max(wakes.notifiedSeq(tables, actor.id), state === "leased" ? upto_seq : 0);
}

function isInTurn(moment: Moment, { presence, actor }: DecisionContext): boolean {
  return moment === "turn_end" || presence.activityOf(actor.session ?? "").state === "busy";
}

/** Logs what this hook is the first to show of its session. */
function register(session: sessions.Session, news: Partial<EventData["session.hooked"]>, isWakeable: boolean): Draft[] {
  if (session.is_hooked && Object.keys(news).length === 0) return [];
  const participation = session.participation ?? (isWakeable ? "native" : "turn_end");
  return [{ type: "session.hooked", data: { session: session.id, agent: session.agent, participation, ...news } }];
}

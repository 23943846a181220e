import type { EventType } from "../../events/catalog.js";
import type { LoggedEvent } from "../../events/event.js";
import { someOf } from "../../phrases.js";
import * as accounts from "../../projections/accounts.js";
import * as directions from "../../projections/directions.js";
import * as repositories from "../../projections/repositories.js";
import * as roster from "../../projections/roster.js";
import * as teams from "../../projections/teams.js";
import { shortId } from "../../projections/threads.js";
import type { Context } from "../context.js";
import { pathsOf } from "../files/lapse.js";
import { audienceLabel } from "../mail/addresses.js";
import { bodyOf, ERASED, headline, subjectOf } from "../mail/body.js";
import { messageAt } from "../mail/message.js";
import { addressesOf } from "../mail/message-view.js";

const LISTED_MESSAGES = 5;

type Summarizer<Type extends EventType> = (event: LoggedEvent<Type>, context: Context) => string;

function name(agent: string, { tables }: Context): string {
  return roster.nameOf(tables, agent);
}

function messageIds(seqs: number[], context: Context): string {
  return someOf(seqs, LISTED_MESSAGES, (seq) => shortId(messageAt(seq, context).id));
}

const boardChange: Summarizer<"board.written" | "board.deleted"> = ({ data }, { tables }) =>
  `${data.key}, version ${data.version} in ${audienceLabel(data.scope, tables)}`;

const boardWatch: Summarizer<"board.watched" | "board.unwatched"> = ({ data }, { tables }) =>
  `${someOf(data.patterns)} in ${audienceLabel(data.scope, tables)}`;

const guardVerdict: Summarizer<"guard.refused" | "guard.overridden"> = ({ data }) =>
  `${data.via} of ${pathsOf(data.files)}`;

const stop: Summarizer<"change.stopped" | "change.overridden"> = ({ data }, context) =>
  `${data.via} over the work of ${someOf(data.owners, undefined, (owner) => name(owner, context))}${data.paths.length > 0 ? ` in ${someOf(data.paths)}` : ""}`;

const conflict: Summarizer<"conflict.found" | "conflict.ended"> = ({ data }) =>
  `${someOf(data.paths)}, between ${data.worktrees.join(" and ")}`;

const SUMMARIES: { [Type in EventType]: Summarizer<Type> } = {
  "log.created": () => "the log begins",
  "log.upgraded": ({ data }) => `allows ${someOf(Object.keys(data.versions))}`,
  "log.passed_over": ({ data }) => `a malformed ${headline(data.type)}: ${data.fault}`,
  "content.redacted": ({ seq, data }, { log }) =>
    `event ${data.seqs.join(" and ")}: ${headline(log.content(seq)?.reason ?? ERASED)}`,
  "repository.registered": ({ data }) => data.name,
  "repository.aliased": ({ data }, { tables }) =>
    `${repositories.nameOf(tables, data.repository)} is also ${data.aliases.join(", ")}`,
  "repository.configured": ({ data }, { tables }) =>
    `${repositories.nameOf(tables, data.repository)} is ${data.strict ? "strict" : "not strict"}`,
  "agent.registered": ({ data }) => data.name,
  "agent.renamed": ({ data }) => `${shortId(data.agent)} is now ${data.name}`,
  "agent.moved": ({ data }, context) =>
    `${name(data.agent, context)} is in ${data.worktree}${data.branch ? ` on ${data.branch}` : ""}`,
  "agent.status_set": ({ seq, data }, context) => {
    const task = context.log.content(seq)?.task;
    return `${name(data.agent, context)} is ${data.status}${task ? `: ${headline(task)}` : ""}`;
  },
  "agent.profile_set": ({ data }, context) =>
    `${name(data.agent, context)}: role ${data.role ?? "none"}, charter ${data.charter}`,
  "agent.retired": ({ data }, context) => name(data.agent, context),
  "agent.restored": ({ data }, context) => name(data.agent, context),
  "message.reassigned": ({ data }, context) =>
    `${messageIds([...data.message_seqs, ...data.sent_seqs], context)} from ${name(data.from, context)} to ${name(data.agent, context)}`,
  "session.started": ({ data }, context) =>
    `${name(data.agent, context)} in ${data.harness}${data.guess ? ", by inheritance" : ""}`,
  "session.hooked": ({ data }, context) => `${name(data.agent, context)}: waking ${data.participation}`,
  "session.bound": ({ data }, context) =>
    `session ${shortId(data.session)} acts as ${name(data.agent, context)}${data.has_yielded ? `, and yields ${name(data.from, context)}` : ""}`,
  "session.ended": ({ data }, context) => `${name(data.agent, context)}: ${data.reason}`,
  "turn.ended": ({ seq, data }, context) =>
    `${name(data.agent, context)}: ${headline(context.log.content(seq)?.last_words ?? ERASED)}`,
  "need.dismissed": ({ data }) => `${data.kind} ${data.key}`,
  "token.issued": ({ data }, context) => `for ${name(data.agent, context)}`,
  "token.revoked": ({ data }, context) => `of ${name(data.agent, context)}`,
  "message.sent": (message, context) => {
    const content = context.log.content(message.seq);
    const subject = subjectOf(content) ?? headline(bodyOf(content));
    return `${message.data.type} ${shortId(message.id)} to ${addressesOf(message, context).join(", ")}: ${subject}`;
  },
  "message.read": ({ data }, context) =>
    `${messageIds(data.message_seqs, context)}${data.reader ? `, read by ${name(data.reader, context)}` : ""}`,
  "message.acknowledged": ({ data }, context) =>
    `${messageIds(data.message_seqs, context)}${data.is_withdrawn ? ", withdrawn by Postbook" : ""}`,
  "work.advanced": ({ data }, context) =>
    `${messageIds([data.message_seq], context)} is ${data.status} (${name(data.recipient, context)})`,
  "work.held": ({ data }, context) => {
    const after = data.after_seqs.length > 0 ? ` after ${messageIds(data.after_seqs, context)}` : "";
    return `${messageIds([data.message_seq], context)} is to be ${data.is_offer ? "offered" : "delivered"}${after}`;
  },
  "work.waived": ({ data }, context) => `${messageIds([data.message_seq], context)} may go ahead anyway`,
  "work.released": ({ data }, context) =>
    `${messageIds([data.message_seq], context)} ${data.recipients.length > 0 ? `reaches ${someOf(data.recipients, undefined, (agent) => name(agent, context))}` : "is on offer"}`,
  "work.sought": ({ data }, context) => `${name(data.agent, context)} takes offered work`,
  "work.taken": ({ data }, context) =>
    `${messageIds([data.message_seq], context)} is ${data.how} (${name(data.agent, context)})`,
  "work.returned": ({ data }, context) =>
    `${messageIds([data.message_seq], context)} is on offer: ${name(data.agent, context)} ${data.cause}`,
  "reservation.granted": ({ data }, context) =>
    `${name(data.agent, context)} ${data.shared ? "shares" : "holds"} ${pathsOf(data.leases)}`,
  "reservation.renewed": ({ data }) => someOf(data.leases.map(({ id }) => shortId(id))),
  "reservation.moved": ({ data }, context) =>
    `${data.path} from ${name(data.from, context)} to ${name(data.agent, context)}`,
  "reservation.ended": ({ data }, context) => `${name(data.agent, context)}'s ${pathsOf(data.leases)}: ${data.reason}`,
  "reservation.queued": ({ data }) => pathsOf(data.patterns),
  "reservation.dequeued": ({ data }, context) => `${name(data.agent, context)}: ${data.reason}`,
  "guard.refused": guardVerdict,
  "guard.overridden": guardVerdict,
  "change.started": ({ data }, context) =>
    `${name(data.agent, context)} ${data.via === "return" ? "has its work back in" : "has changed"} ${someOf(data.paths)}`,
  "change.ended": ({ data }, context) =>
    `${name(data.agent, context)}'s ${someOf(data.paths)}: ${data.reason}${data.commit ? ` as ${data.commit.slice(0, 8)}` : ""}${data.by ? `, by ${name(data.by, context)}` : ""}`,
  "change.passed": ({ data }, context) =>
    `${someOf(data.paths)} from ${name(data.from, context)} to ${name(data.agent, context)}`,
  "change.stopped": stop,
  "change.overridden": stop,
  "conflict.found": conflict,
  "conflict.ended": conflict,
  "board.written": boardChange,
  "board.deleted": boardChange,
  "board.watched": boardWatch,
  "board.unwatched": boardWatch,
  "wake.mentioned": ({ data }) => `mail up to event ${data.upto_seq}`,
  "wake.leased": ({ data }) => `by ${data.path}, ${data.reminded_seqs ? "a reminder" : `attempt ${data.attempt}`}`,
  "wake.delivered": ({ data }) => (data.is_stored ? "stored by the harness" : "handed to the harness"),
  "wake.confirmed": ({ data }) => `mail up to event ${data.upto_seq}${data.is_seen ? ", some of it left unread" : ""}`,
  "wake.failed": ({ data }) => `${data.cause}; ${data.is_final ? "given up" : "still owed"}`,
  "wake.deferred": ({ data }) => data.cause.replaceAll("_", " "),
  "wake.requested": ({ data }, context) => name(data.agent, context),
  "wake.participation_set": ({ seq, data }, context) => {
    const reason = context.log.content(seq)?.reason;
    return `${name(data.agent, context)}: ${data.participation}${reason ? ` (${headline(reason)})` : ""}`;
  },
  "team.launcher_set": ({ data }, context) =>
    `${name(data.agent, context)} may${data.is_allowed ? "" : " not"} launch ${teams.nameOf(context.tables, data.team)}`,
  "launch.requested": ({ data }, context) =>
    `${name(data.agent, context)} on ${data.engine ?? "a command"} in ${data.cwd}`,
  "launch.started": ({ data }, context) => `${name(data.agent, context)}, pid ${data.process.pid}`,
  "launch.ready": ({ data }, context) => name(data.agent, context),
  "launch.stop_requested": ({ data }, context) => name(data.agent, context),
  "launch.exited": ({ data }, context) =>
    `${name(data.agent, context)}: ${data.cause}${data.status === null ? "" : ` (${data.status})`}`,
  "account.created": ({ data }) => data.name,
  "account.token_set": ({ data }, { tables }) =>
    `${accounts.byId(tables, data.account)?.name}: ${data.hash ? "a new token" : "no token"}`,
  "account.trial_started": ({ data }, { tables }) => `${accounts.byId(tables, data.account)?.name}`,
  "account.subscription_set": ({ data }, { tables }) => `${accounts.byId(tables, data.account)?.name}: ${data.status}`,
  "sealed.claimed": ({ data }, context) => `${name(data.agent, context)} is ${data.address}`,
  "sealed.endpoint_registered": ({ data }) => `${data.address} at ${data.endpoint}`,
  "sealed.pinned": ({ data }) => data.address,
  "sealed.keys_offered": ({ data }) => `${data.address} has ${data.keys ? "other keys" : "its pinned keys again"}`,
  "sealed.trust_set": ({ data }) => `${data.address} is ${data.trust}`,
  "sealed.received": ({ data }) => `from ${data.from} to ${data.to}`,
  "sealed.posted": ({ data }, context) => `${messageIds([data.message_seq], context)} to ${data.to}`,
  "sealed.post_failed": ({ data }, context) =>
    `${messageIds([data.message_seq], context)} to ${data.to}: ${data.cause}; ${data.is_final ? "given up" : "to be retried"}`,
  "direction.created": ({ data }) => `${data.name} on ${data.branch}`,
  "direction.merged": ({ data }, { tables }) =>
    `${directions.nameOf(tables, data.direction)} as ${data.commit.slice(0, 8)}`,
  "direction.removed": ({ data }, { tables }) => `${directions.nameOf(tables, data.direction)}`,
  "wake.paused": () => "for every agent",
  "wake.resumed": () => "for every agent",
  "team.created": ({ data }) => data.name,
  "team.changed": ({ data }, { tables }) => `${teams.nameOf(tables, data.team)}: work item ${data.work_item ?? "none"}`,
  "team.removed": ({ data }, { tables }) => `${teams.nameOf(tables, data.team)}`,
  "team.slot_set": ({ data }, context) => `${name(data.agent, context)} in ${teams.nameOf(context.tables, data.team)}`,
  "team.slot_removed": ({ data }, context) =>
    `${name(data.agent, context)} from ${teams.nameOf(context.tables, data.team)}`,
};

/** What an event says, on one line and with today's names. */
export function summarize(event: LoggedEvent, context: Context): string {
  return (SUMMARIES[event.type] as Summarizer<EventType>)(event, context);
}

import { DIRECTOR } from "../../events/catalog.js";
import { count } from "../../phrases.js";
import * as inbox from "../../projections/inbox.js";
import * as launches from "../../projections/launches.js";
import * as roster from "../../projections/roster.js";
import * as sessions from "../../projections/sessions.js";
import * as threads from "../../projections/threads.js";
import * as wakes from "../../projections/wakes.js";
import { isSealed } from "../../sealed/address.js";
import type { QueryContext } from "../context.js";
import { groupBy } from "../group-by.js";
import { type Message, messageAt } from "../mail/message.js";
import { summaryOf } from "../mail/message-view.js";
import { pendingView } from "../mail/pending-view.js";
import { isStale } from "../mail/receipt-view.js";
import { sealedNeeds } from "../sealed/needs.js";
import { isOrphaned } from "../sessions/death.js";
import { filterInSteps, mapInSteps, STEP_ITEMS, type Steps, weightOfText } from "../steps.js";
import { type SessionView, sessionView } from "../wake/session-view.js";
import type { Need } from "./need.js";
import { atPrompt, nameTrouble, wakeTrouble } from "./session-needs.js";

const LISTED_MAIL = 5;
const START_MILLISECONDS = 30_000;

export function* needsOf(context: QueryContext): Steps<Need[]> {
  const { tables } = context;
  const work = threads.allOpenWork(tables);
  const live = yield* mapInSteps(sessions.allOpen(tables), (session) => sessionView(session, context));
  const paused: Need = {
    kind: "paused",
    agent: null,
    text: "Waking is paused",
    since: null,
    command: "postbook wake resume",
  };
  return [
    ...(yield* mapInSteps(
      work.filter(({ recipient }) => recipient === DIRECTOR),
      (item) => question(item, context),
      ({ message_seq }) => weightOfText(message_seq, context),
    )),
    ...live.flatMap((session) => (session.activity === "asking" ? atPrompt(session, context) : [])),
    ...launches.live(tables).flatMap((launch) => stuckAtStart(launch, context)),
    ...(yield* stuckWork(
      work.filter(({ recipient }) => recipient !== DIRECTOR && !isSealed(recipient)),
      live,
      context,
    )),
    ...live.flatMap((session) => wakeTrouble(session, work, context)),
    ...nameTrouble(context),
    ...(wakes.isPaused(tables) ? [paused] : []),
    ...sealedNeeds(context),
    ...(yield* unreadMail(context)),
  ];
}

function question(work: threads.Work, context: QueryContext): Need {
  const { id, from, type, subject, sent_at } = pendingView(work, context);
  const command = `postbook reply ${threads.shortId(id)} "..."${type === "handoff" ? " --outcome done" : ""}`;
  return {
    kind: "question",
    agent: from,
    text: type === "request" ? "asks you" : "has handed you work",
    subject,
    id,
    since: sent_at,
    command,
  };
}

/** A harness that asks for a login or for trust in a folder does so before any hook runs. */
function stuckAtStart(
  { agent: id, process, is_ready, has_task, requested_at }: launches.Launch,
  { tables, now }: QueryContext,
): Need[] {
  if (!process || is_ready || !has_task || now - Date.parse(requested_at) < START_MILLISECONDS) return [];
  const agent = roster.nameOf(tables, id);
  return [
    {
      kind: "asking",
      agent,
      text: "has not begun, and may be asking something",
      since: requested_at,
      command: `postbook attach ${agent}`,
    },
  ];
}

/** One need for each agent, about its oldest piece of work that nobody is getting on with. */
function* stuckWork(work: threads.Work[], live: SessionView[], context: QueryContext): Steps<Need[]> {
  const { tables, now } = context;
  const stuck = yield* filterInSteps(
    work,
    (item) => isStale(item.status, item.sent_at, now) || isOrphaned(item, context),
  );
  const running = sessions.allOpen(tables).flatMap((session) => roster.byId(tables, session.agent) ?? []);
  return yield* mapInSteps(
    groupBy(stuck, ({ recipient }) => recipient),
    ([recipient, items]): Need => {
      const [oldest, ...others] = items as [threads.Work, ...threads.Work[]];
      const { id, to: agent, from, type, subject, sent_at } = pendingView(oldest, context);
      const what = `${from}'s ${type}${others.length > 0 ? ` and ${others.length} more` : ""}`;
      const session = live.find((each) => each.agent === agent);
      const reassign = `postbook reassign ${agent} ${heirOf(recipient, oldest.sender, running, context) ?? "OTHER"}`;
      if (isOrphaned(oldest, context)) {
        const since = sessions.latestOf(tables, recipient)?.ended_at ?? sent_at;
        return {
          kind: "orphaned",
          agent,
          text: `has stopped, with ${what} open`,
          subject,
          id,
          since,
          command: reassign,
        };
      }
      const command = !session
        ? reassign
        : session.waker
          ? `postbook wake now ${agent}`
          : `postbook read ${threads.shortId(id)}`;
      return { kind: "stale", agent, text: `has not answered ${what}`, subject, id, since: sent_at, command };
    },
  );
}

/** A running agent of the same repository, other than the one who asked. */
function heirOf(agent: string, asker: string, running: roster.Agent[], { tables }: QueryContext): string | undefined {
  const repository = roster.byId(tables, agent)?.repository;
  return running.find((other) => other.repository === repository && other.id !== asker && other.id !== agent)?.name;
}

/** Postbook's own notices are only counted, since what still matters of them is among the other needs. */
function* unreadMail(context: QueryContext): Steps<Need[]> {
  const { tables } = context;
  const unread = inbox.unreadCountWithoutPending(tables, DIRECTOR);
  const listed: Message[] = [];
  for (let after: inbox.InboxPosition | undefined; ; yield) {
    const page = inbox.listWithoutPending(tables, DIRECTOR, "unread", STEP_ITEMS, { after });
    for (const { message_seq } of page) {
      const message = messageAt(message_seq, context);
      if (!message.data.notice && listed.push(message) === LISTED_MAIL) break;
    }
    after = page[STEP_ITEMS - 1];
    if (!after || listed.length === LISTED_MAIL) break;
  }
  const rest = unread - listed.length;
  return [
    ...listed.map((message): Need => {
      const { id, from, subject, sent_at } = summaryOf(message, context);
      return {
        kind: "mail",
        agent: from,
        text: "wrote to you",
        subject,
        id,
        since: sent_at,
        command: `postbook read ${threads.shortId(id)}`,
      };
    }),
    ...(rest > 0
      ? [
          {
            kind: "mail",
            agent: null,
            text: count(rest, "other unread message"),
            since: null,
            command: "postbook inbox",
          } as const,
        ]
      : []),
  ];
}

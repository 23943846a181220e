import { DIRECTOR, SYSTEM } from "../../events/catalog.js";
import * as board from "../../projections/board.js";
import * as launches from "../../projections/launches.js";
import * as threads from "../../projections/threads.js";
import { isSealed } from "../../sealed/address.js";
import type { LiveContext } from "../context.js";
import { queueWithObstacles } from "../files/conflicts.js";
import { keyStatus } from "../swarm/results.js";
import { heldUpBy } from "../work/held-up-by.js";
import { restOf } from "./rest.js";

const FOLLOWED_HELD = 50;

/** What one agent has to do for another: close a request or a handoff, write a worker's result, or release files. */
export interface Debt {
  kind: "request" | "handoff" | "result" | "files";
  /** The position of the event that asked for it. */
  seq: number;
  asker: string;
  since: number;
  /** False while the message is unread. */
  isKnown: boolean;
  work?: threads.Work;
}

/** Something whose end will start an idle agent's next turn. */
export interface Wait {
  /** Null where no agent of this log can be held to it. */
  on: string | null;
  /** What to call it then. */
  what?: string;
  seq: number;
}

function cached<Value>(find: (agent: string) => Value): (agent: string) => Value {
  const known = new Map<string, Value>();
  return (agent) => known.get(agent) ?? (known.set(agent, find(agent)).get(agent) as Value);
}

/** Who owes what, and who waits for whom. Make one for each look, since it remembers what it has found. */
export class Dependencies {
  private besidesMail: (Debt & { debtor: string })[] | undefined;

  constructor(private readonly context: LiveContext) {}

  readonly debtsOf = cached((agent): Debt[] => [
    ...threads.owedBy(this.context.tables, agent).map(
      (work): Debt => ({
        kind: work.type,
        seq: work.message_seq,
        asker: work.sender,
        since: Date.parse(work.sent_at),
        isKnown: work.is_read === 1,
        work,
      }),
    ),
    ...this.otherDebts().filter(({ debtor }) => debtor === agent),
  ]);

  /**
   * What an agent rightly waits for. Where agents wait for each other, the one who was asked last has to move, so
   * what it had asked for before that does not count.
   */
  readonly waitsOf = cached((agent): Wait[] => {
    const waits = this.allWaitsOf(agent);
    const awaited = this.reachedFrom(agent, (other) => this.allWaitsOf(other));
    const askedLast = this.debtsOf(agent).reduce(
      (last, { asker, seq }) => (awaited.has(asker) ? Math.max(last, seq) : last),
      0,
    );
    return waits.filter(({ seq }) => seq > askedLast);
  });

  /** Those whom an agent that can do nothing else is held up by, directly or through others like it. */
  holdingUp(agent: string): Set<string> {
    const { context } = this;
    const isBlocked = (other: string): boolean => context.presence.isWaiting(other) || !!restOf(other, context);
    return this.reachedFrom(agent, (other) => (isBlocked(other) ? this.waitsOf(other) : []));
  }

  private reachedFrom(agent: string, waitsOf: (agent: string) => Wait[]): Set<string> {
    // A set also yields what is added meanwhile.
    const reached = new Set([agent]);
    for (const other of reached) for (const { on } of waitsOf(other)) if (on && on !== DIRECTOR) reached.add(on);
    reached.delete(agent);
    return reached;
  }

  private readonly allWaitsOf = cached((agent): Wait[] => [
    ...threads
      .debtorsOf(this.context.tables, agent)
      .filter(({ recipient }) => recipient !== agent)
      .map(({ recipient, message_seq: seq }) =>
        isSealed(recipient) ? { on: null, what: recipient, seq } : { on: recipient, seq },
      ),
    ...waitsForHeld(agent, this.context),
    ...this.otherDebts().flatMap(({ debtor, asker, seq }) => (asker === agent ? { on: debtor, seq } : [])),
    ...unownedWaits(agent, this.context).map((what) => ({ on: null, what, seq: Number.POSITIVE_INFINITY })),
  ]);

  private otherDebts(): (Debt & { debtor: string })[] {
    this.besidesMail ??= [...owedResults(this.context), ...owedFiles(this.context)];
    return this.besidesMail;
  }
}

/** An offer is moving or is a need of its own, so `system` stands for whoever is to take it. */
function waitsForHeld(agent: string, context: LiveContext): Wait[] {
  const seqs = threads
    .undelivered(context.tables, "sender", agent, FOLLOWED_HELD)
    .map(({ message_seq }) => message_seq);
  const others = [...heldUpBy(seqs, context)].filter((other) => other !== agent && !isSealed(other));
  return others.map((on) => ({
    on,
    seq: seqs.at(-1) as number,
    ...(on === SYSTEM && { what: "an offer to be taken" }),
  }));
}

function owedResults(context: LiveContext): (Debt & { debtor: string })[] {
  const due = launches
    .live(context.tables)
    .filter((launch) => launch.result_key && keyStatus(launch.result_key, launch, context) === "missing");
  return due.flatMap(({ agent: debtor, seq, parent, depends_on = [], requested_at }) => {
    // It has not begun, and rightly waits for another worker.
    if (due.some(({ result_key = "" }) => depends_on.includes(result_key))) return [];
    const asker = launches.byId(context.tables, parent)?.agent ?? DIRECTOR;
    return { kind: "result", debtor, seq, asker, since: Date.parse(requested_at), isKnown: true };
  });
}

function owedFiles(context: LiveContext): (Debt & { debtor: string })[] {
  const holders = new Map<number, string[]>();
  return [...queueWithObstacles(context)].flatMap(([{ seq, time, data }, { held, ahead }]) => {
    // Those ahead in the queue hold nothing yet, so it is whoever they wait for that has to move.
    const direct = held.map(({ reservation }) => reservation.agent);
    const debtors = [...new Set([...direct, ...ahead.flatMap(({ entry }) => holders.get(entry.seq) ?? [])])];
    holders.set(seq, debtors);
    return debtors
      .filter((debtor) => debtor !== data.agent)
      .map((debtor) => ({
        kind: "files" as const,
        debtor,
        seq,
        asker: data.agent,
        since: Date.parse(time),
        isKnown: true,
      }));
  });
}

function unownedWaits(agent: string, context: LiveContext): string[] {
  const { tables, presence } = context;
  const hasBackground = restOf(agent, context)?.hasBackground;
  const isMissing = ({ scope, pattern }: board.Watch): boolean => {
    const [start = ""] = pattern.split(/[*?[{]/);
    if (start === pattern) return !board.current(tables, scope, pattern);
    return start !== "" && board.list(tables, scope, start, 1).length === 0;
  };
  return [
    ...board.watchesOf(tables, agent).flatMap((watch) => (isMissing(watch) ? `the key ${watch.pattern}` : [])),
    ...(hasBackground ? ["its background task"] : presence.isWaiting(agent) ? ["mail"] : []),
  ];
}

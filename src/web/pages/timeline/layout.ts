import type { Span } from "../../../operations/director/spans.js";
import type { Timeline } from "../../../operations/director/timeline.js";

const BAR_PIXELS = 18;
/** The room above a lane's bars, where its messages are drawn. */
const RAIL_PIXELS = 40;
const MOST_BARS = 12;

export interface Lane {
  agent: string;
  top: number;
  height: number;
  /** The height of the line that its messages start and end on. */
  rail: number;
  bars: { span: Span; from: number; to: number; top: number }[];
  /** How many reservations it has no room for. */
  hidden: number;
}

export function lanesOf({ events, messages, reservations }: Timeline): Lane[] {
  const [first, last] = [events[0]?.seq ?? 0, events.at(-1)?.seq ?? 0];
  const agents = new Set([
    ...events.map(({ actor }) => actor),
    ...messages.flatMap(({ to }) => to),
    ...reservations.map(({ agent }) => agent),
  ]);
  let top = 0;
  return [...agents].sort().map((agent): Lane => {
    const rowEnds: number[] = [];
    const spans = reservations
      .filter((span) => span.agent === agent)
      .map((span) => ({ span, from: span.from_seq ?? first, to: span.to_seq ?? last }))
      .sort((left, right) => left.from - right.from);
    const bars = spans.flatMap((bar) => {
      // Each bar takes the first row that is free.
      const free = rowEnds.findIndex((end) => end < bar.from);
      const row = free >= 0 ? free : rowEnds.length;
      if (row === MOST_BARS) return [];
      rowEnds[row] = bar.to;
      return { ...bar, top: top + RAIL_PIXELS - 6 + row * BAR_PIXELS };
    });
    const height = RAIL_PIXELS + rowEnds.length * BAR_PIXELS;
    const lane = { agent, top, height, rail: top + RAIL_PIXELS / 2, bars, hidden: spans.length - bars.length };
    top += height;
    return lane;
  });
}

/** Where among these events a position lies: at the last that is not after it. */
export function stepOf(events: Timeline["events"], position: number): number {
  return Math.max(
    0,
    events.findLastIndex(({ seq }) => seq <= position),
  );
}

import type { Span, Timeline } from "../../../operations/director/timeline.js";

const BAR_PIXELS = 18;
/** The room above a lane's bars, where its messages are drawn. */
const RAIL_PIXELS = 40;
const MOST_BARS = 4;

export interface Lane {
  agent: string;
  top: number;
  height: number;
  /** The height of the line that its messages start and end on. */
  rail: number;
  bars: { span: Span; from: number; to: number; top: number }[];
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
    const bars = reservations
      .filter((span) => span.agent === agent)
      .map((span) => ({ span, from: span.from_seq ?? first, to: span.to_seq ?? last }))
      .sort((left, right) => left.from - right.from)
      .map((bar) => {
        // Each bar takes the first row that is free. Beyond the last row, they overlap.
        const free = rowEnds.findIndex((end) => end < bar.from);
        const row = free >= 0 ? free : Math.min(rowEnds.length, MOST_BARS - 1);
        rowEnds[row] = Math.max(rowEnds[row] ?? 0, bar.to);
        return { ...bar, top: top + RAIL_PIXELS - 6 + row * BAR_PIXELS };
      });
    const lane = { agent, top, height: RAIL_PIXELS + rowEnds.length * BAR_PIXELS, rail: top + RAIL_PIXELS / 2, bars };
    top += lane.height;
    return lane;
  });
}

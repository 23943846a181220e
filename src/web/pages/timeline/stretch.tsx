import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { Timeline } from "../../../operations/director/timeline.js";
import { go, link, type Route, replace } from "../../data/route.js";
import { bind } from "../../ui/form.js";
import { fullTime } from "../../ui/words.js";
import { Chart } from "./chart.js";
import { stepOf } from "./layout.js";

interface Props {
  timeline: Timeline;
  at?: number;
  filters: Route["params"];
}

/** The stretch is pinned while one moves within it, so that new events do not shift it. */
function linkWithin({ timeline: { events }, filters }: Props, at: number | undefined): string {
  return link("timeline", undefined, { ...filters, at, before: (events.at(-1)?.seq ?? 1) + 1 });
}

export function Stretch(props: Props): VNode {
  const { timeline, at, filters } = props;
  const { events, head, has_earlier, has_later } = timeline;
  const [first, last] = [events[0]?.seq ?? 1, events.at(-1)?.seq ?? 1];
  const position = Math.min(at ?? last, last);
  const moveTo = (seq: number): void => go(link("timeline", undefined, { ...filters, at: seq }));
  const scrub = (value: string): void => replace(linkWithin(props, events[Number(value) - first]?.seq));
  return (
    <div class="card padded stack tight">
      <Chart timeline={timeline} position={position}>
        <input
          type="range"
          aria-label="Scrubber"
          aria-valuetext={`Event ${position}`}
          min={first}
          max={first + events.length - 1}
          {...bind(String(first + stepOf(events, position)), scrub)}
        />
      </Chart>
      <div class="cluster">
        <button type="button" disabled={!has_earlier} onClick={() => moveTo(first)}>
          ← Earlier
        </button>
        <button type="button" disabled={!has_later} onClick={() => moveTo(last)}>
          Later →
        </button>
        <span class="muted">
          Event {position.toLocaleString("en")} of {head.toLocaleString("en")}
        </span>
        {at && <a href={link("timeline", undefined, filters)}>Back to now</a>}
        <span class="grow" />
        <span class="muted small">● sender ○ recipient ▬ reservation</span>
      </div>
    </div>
  );
}

export function EventList(props: Props): VNode {
  const { timeline, at } = props;
  const list = useRef<HTMLElement>(null);
  useEffect(() => {
    const [all, row] = [list.current, list.current?.querySelector<HTMLElement>("[aria-current=true]")];
    const isInView =
      all &&
      row &&
      row.offsetTop >= all.scrollTop &&
      row.offsetTop + row.offsetHeight <= all.scrollTop + all.clientHeight;
    if (all && row && !isInView) all.scrollTop = row.offsetTop - all.clientHeight / 2;
  }, [at, timeline.events[0]?.seq]);
  return (
    <nav ref={list} class="card events" aria-label="Events">
      {timeline.events.toReversed().map(({ seq, time, actor, type, summary }) => (
        <a key={seq} class="row lines" href={linkWithin(props, seq)} aria-current={seq === at}>
          <strong class="clip">
            {actor} · {type}
          </strong>
          <time dateTime={time}>{fullTime(time)}</time>
          <span class="muted snippet clip">{summary}</span>
        </a>
      ))}
    </nav>
  );
}

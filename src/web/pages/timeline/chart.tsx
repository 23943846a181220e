import type { ComponentChildren, VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { Timeline } from "../../../operations/director/timeline.js";
import { link } from "../../data/route.js";
import { Avatar, hueOf } from "../../ui/agent.js";
import { fullTime } from "../../ui/words.js";
import { type Lane, lanesOf, stepOf } from "./layout.js";

const TICKS = [0, 0.25, 0.5, 0.75, 1];
const TICK_FORMAT = { month: "short", day: "numeric", hour: "numeric", minute: "2-digit", second: "2-digit" } as const;

interface Props {
  timeline: Timeline;
  position: number;
  /** The scrubber, which lines up with the lanes. */
  children: ComponentChildren;
}

/** Events are spaced evenly, since agents work in bursts that a clock's scale would draw as one blot. */
export function Chart({ timeline, position, children }: Props): VNode {
  const { events, messages } = timeline;
  const lanes = useMemo(() => lanesOf(timeline), [timeline]);
  const share = (steps: number): string => `${(100 * steps) / Math.max(1, events.length - 1)}%`;
  const x = (seq: number): string => share(stepOf(events, seq));
  const railOf = (agent: string): number => lanes.find((lane) => lane.agent === agent)?.rail ?? 0;
  const height = lanes.reduce((sum, lane) => sum + lane.height, 0);

  const drawLane = ({ agent, rail, bars }: Lane): VNode => (
    <g key={agent} style={hueOf(agent)}>
      <line class="rail" x1="0" x2="100%" y1={rail} y2={rail} />
      {bars.map(({ span, from, to, top }) => (
        <svg
          key={`${span.id} ${from}`}
          class="bar"
          x={x(from)}
          y={top}
          width={share(Math.max(0.5, stepOf(events, to) - stepOf(events, from)))}
          height="16"
        >
          <title>{`${agent} holds ${span.path}`}</title>
          <rect width="100%" height="16" rx="4" />
          <text x="6" y="12">
            {span.path}
          </text>
        </svg>
      ))}
    </g>
  );
  const drawMessage = ({ id, seq, from, to, type, subject }: Timeline["messages"][number]): VNode => (
    <a key={id} class={`message ${type}`} style={hueOf(from)} href={link("mail", id)} tabindex={-1}>
      <title>{`${from} → ${to.join(", ")}: ${subject}`}</title>
      {to.map((agent) => (
        <g key={agent}>
          <line x1={x(seq)} x2={x(seq)} y1={railOf(from)} y2={railOf(agent)} />
          <circle class="arrival" cx={x(seq)} cy={railOf(agent)} r="3.5" />
        </g>
      ))}
      <circle cx={x(seq)} cy={railOf(from)} r="5" />
    </a>
  );

  return (
    <div class="chart">
      <div>
        {lanes.map(({ agent, height, hidden }) => (
          <div key={agent} class="lane" style={{ height: `${height}px` }}>
            <Avatar name={agent} />
            <a class="clip" href={link("timeline", undefined, { agent, at: position })} title={`Follow ${agent}`}>
              {agent}
            </a>
            {hidden > 0 && <span class="muted small">{hidden} more under Reserved</span>}
          </div>
        ))}
      </div>
      <div>
        <svg class="plot" height={height} aria-hidden="true">
          {lanes.map(drawLane)}
          {events.map(({ seq, actor, type, time }) => (
            <circle key={seq} class="event" cx={x(seq)} cy={railOf(actor)} r="2">
              <title>{`${type}, ${time}`}</title>
            </circle>
          ))}
          {messages.map(drawMessage)}
          <line class="cursor" x1={x(position)} x2={x(position)} y1="0" y2={height} />
        </svg>
        {children}
        <div class="ticks">
          {TICKS.map((tick) => {
            const time = events[Math.round(tick * (events.length - 1))]?.time ?? "";
            return (
              <time key={tick} dateTime={time} title={fullTime(time)}>
                {new Date(time).toLocaleString(undefined, TICK_FORMAT)}
              </time>
            );
          })}
        </div>
      </div>
    </div>
  );
}

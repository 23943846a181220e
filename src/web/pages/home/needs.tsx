import type { VNode } from "preact";
import type { Need } from "../../../operations/director/need.js";
import { link } from "../../data/route.js";
import { Badge, type Tone } from "../../ui/badge.js";
import { Time } from "../../ui/time.js";

const LABELS: Record<Need["kind"], [string, Tone]> = {
  sealed: ["Sealed mail", "warn"],
  question: ["question", "warn"],
  mail: ["mail", "info"],
  asking: ["prompt", "bad"],
  failed: ["failed", "bad"],
  interrupted: ["interrupted", "warn"],
  conflict: ["conflict", "bad"],
  slot: ["slot", "info"],
  orphaned: ["stopped", "bad"],
  stale: ["stale", "warn"],
  wake_failed: ["wake failed", "bad"],
  budget: ["budget", "warn"],
  paused: ["paused", "warn"],
  restart: ["restart", "plain"],
};

export function Needs({ needs }: { needs: Need[] }): VNode {
  return (
    <div class="card">
      {needs.map(({ kind, agent, id, text, subject, since, command }) => (
        <a
          key={`${kind} ${agent} ${id}`}
          class="row"
          href={
            kind === "question"
              ? link("mail", id)
              : kind === "sealed"
                ? link("sealed")
                : link("team", agent ?? undefined)
          }
        >
          <Badge tone={LABELS[kind][1]}>{LABELS[kind][0]}</Badge>
          <span class="grow">
            <strong>{agent}</strong> {text}
            <span class="muted clip">{subject ?? command}</span>
          </span>
          {since && <Time value={since} />}
        </a>
      ))}
    </div>
  );
}

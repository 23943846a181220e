import type { VNode } from "preact";
import type { Need } from "../../../operations/director/need.js";
import { call } from "../../data/client.js";
import { link } from "../../data/route.js";
import { useAction } from "../../data/use-action.js";
import { Badge, type Tone } from "../../ui/badge.js";
import { Problem } from "../../ui/loaded.js";
import { Time } from "../../ui/time.js";
import { requireStarted } from "../swarm/started.js";

const LABELS: Record<Need["kind"], [string, Tone]> = {
  sealed: ["Sealed mail", "warn"],
  question: ["question", "warn"],
  mail: ["mail", "info"],
  asking: ["prompt", "bad"],
  failed: ["failed", "bad"],
  interrupted: ["interrupted", "warn"],
  stalled: ["stalled", "bad"],
  conflict: ["conflict", "bad"],
  slot: ["slot", "info"],
  orphaned: ["stopped", "bad"],
  stale: ["stale", "warn"],
  wake_failed: ["wake failed", "bad"],
  budget: ["budget", "warn"],
  paused: ["paused", "warn"],
  restart: ["restart", "plain"],
};

/** Their links lead to all that their commands would do. */
const DEALT_WITH_HERE: Need["kind"][] = ["question", "mail", "sealed", "conflict", "paused"];

function placeOf({ kind, agent, id }: Need): string {
  if (kind === "question" || kind === "mail") return link("mail", id, { notes: id ? undefined : 1 });
  if (kind === "conflict") return link("files");
  return kind === "sealed" ? link("sealed") : link("team", agent ?? undefined);
}

export function NeedRow({ need }: { need: Need }): VNode {
  const { kind, key, agent, text, subject, waiting, resumable, since, command } = need;
  const { run, isBusy, error } = useAction();
  const resume = async (): Promise<string> => {
    await call("resume", { agents: [agent ?? ""] });
    await requireStarted([agent ?? ""]);
    return `Resuming ${agent}`;
  };
  const dismiss = async (): Promise<string> => {
    await call("dismiss", { needs: [key] });
    return kind === "question" ? "Closed without an answer" : "Dismissed until its cause changes";
  };
  return (
    <div class="card row need">
      <Badge tone={LABELS[kind][1]}>{LABELS[kind][0]}</Badge>
      <div class="grow">
        <a data-opens href={placeOf(need)}>
          <strong>{agent}</strong> {text}
        </a>
        {subject && <q>{subject}</q>}
        {waiting && <span class="muted">It holds up {waiting.join(", ")}.</span>}
        {!DEALT_WITH_HERE.includes(kind) && <code class="muted">{command}</code>}
        <Problem error={error} />
      </div>
      {since && <Time value={since} />}
      {resumable && (
        <button type="button" disabled={isBusy} onClick={() => run(resume)}>
          Resume
        </button>
      )}
      <button type="button" class="quiet" disabled={isBusy} onClick={() => run(dismiss)}>
        Dismiss
      </button>
    </div>
  );
}

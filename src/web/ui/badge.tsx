import type { ComponentChildren, VNode } from "preact";

export type Tone = "plain" | "info" | "good" | "warn" | "bad";

const TONES: Record<string, Tone> = {
  working: "good",
  answered: "good",
  done: "good",
  accepted: "info",
  unread: "info",
  pending: "warn",
  waiting: "warn",
  queued: "warn",
  offered: "info",
  blocked: "bad",
  failed: "bad",
  stale: "bad",
  declined: "bad",
};

export function Badge({ tone = "plain", children }: { tone?: Tone; children: ComponentChildren }): VNode {
  return <span class={`badge ${tone}`}>{children}</span>;
}

/** The status of an agent, a receipt or a piece of work. */
export function StatusBadge({ status }: { status: string }): VNode {
  return <Badge tone={TONES[status]}>{status}</Badge>;
}

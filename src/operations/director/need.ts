/** Something that waits for the human, with the command that deals with it. */
export interface Need {
  kind:
    | "question"
    | "mail"
    | "asking"
    | "failed"
    | "interrupted"
    | "orphaned"
    | "stale"
    | "wake_failed"
    | "budget"
    | "paused"
    | "restart"
    | "conflict"
    | "slot"
    | "sealed";
  agent: string | null;
  text: string;
  /** An agent's own words. */
  subject?: string;
  /** The message that it is about. */
  id?: string;
  since: string | null;
  command: string;
}

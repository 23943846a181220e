/** Something that waits for the human, with the command that deals with it. */
export interface Need {
  kind:
    | "question"
    | "mail"
    | "asking"
    | "failed"
    | "interrupted"
    | "stalled"
    | "orphaned"
    | "stale"
    | "wake_failed"
    | "budget"
    | "paused"
    | "restart"
    | "conflict"
    | "slot"
    | "sealed";
  /** The same for as long as its cause is. `dismiss` takes it. */
  key: string;
  agent: string | null;
  /** Postbook's words, which are safe to send anywhere. */
  text: string;
  /** An agent's own words: a subject, last words, an error, or what a prompt asks. */
  subject?: string;
  /** The message that it is about. */
  id?: string;
  /** How many messages it stands for, if it is the line for those that are not listed. */
  count?: number;
  /** The agents that are held up by this one. */
  waiting?: string[];
  /** `resume` can bring this agent's conversation back. */
  resumable?: true;
  since: string | null;
  command: string;
}

/** A need as it is found, before it has its key. */
export interface Finding extends Omit<Need, "key"> {
  /** What tells this cause from the next one of the same kind and agent. By default `since`. */
  cause?: unknown;
  /** How old it has to be to raise a notification. `NEVER` where a message to the director raises that. */
  quietSeconds?: number;
}

export const NEVER = Number.POSITIVE_INFINITY;

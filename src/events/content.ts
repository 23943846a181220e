export interface RequestFields {
  topic: string;
  why?: string;
  files?: string[];
}

export interface HandoffFields {
  objective: string;
  completed: string[];
  state: string;
  files: { path: string; why: string }[];
  verification: string;
  blockers: string[];
  next_action: string;
}

/** What a sealed message is called on the wire. An outsider may have chosen it, so it has to be erasable. */
export interface WireFields {
  id: string;
  thread: string;
  kind: "message" | "task_request" | "reply";
  in_reply_to: string | null;
}

/** An event's prose: everything that may have to be erased. Which fields it has depends on the event. */
export interface Content {
  subject?: string;
  body?: string;
  request?: RequestFields;
  handoff?: HandoffFields;
  task?: string;
  charter?: string;
  reason?: string;
  value?: string;
  /** A launch's command, or its engine's extra arguments. */
  command?: string[];
  wire?: WireFields;
  /** A digest of a keyed command's input. It would confirm a guess at the text, so it is erased with it. */
  fingerprint?: string;
}

import type { PostFailure } from "../events/catalog.js";
import { isSealed } from "../sealed/address.js";
import type { Projection } from "./runner/projection.js";
import type { Tables } from "./runner/tables.js";

/** `posted` means that the recipient's relay has taken it. */
export type PostState = "queued" | "posted" | "failed";

/** One sealed message on its way to one address. */
export interface Posting {
  message_seq: number;
  recipient: string;
  sender: string;
  state: PostState;
  failures: number;
  cause: PostFailure | null;
  /** When it was sent, or last tried. */
  state_at: string;
}

export const projection: Projection<"outbox"> = {
  name: "outbox",
  version: 1,
  tables: ["outbox"],
  schema: `
    CREATE TABLE {outbox} (
      message_seq INTEGER, recipient TEXT, sender TEXT NOT NULL, state TEXT NOT NULL, failures INTEGER NOT NULL,
      cause TEXT, state_at TEXT NOT NULL, PRIMARY KEY (message_seq, recipient)
    ) STRICT, WITHOUT ROWID;
    CREATE INDEX {outbox_queued} ON {outbox} (message_seq) WHERE state = 'queued';`,
  apply: {
    "message.sent"({ seq, time, data: { sealed, recipients } }, tables) {
      for (const recipient of sealed ? recipients.filter(isSealed) : [])
        tables.run(
          "INSERT INTO {outbox} VALUES (?, ?, ?, 'queued', 0, NULL, ?)",
          seq,
          recipient,
          sealed?.address,
          time,
        );
    },
    "sealed.posted"({ time, data }, tables) {
      tables.run(
        "UPDATE {outbox} SET state = 'posted', cause = NULL, state_at = ? WHERE message_seq = ? AND recipient = ?",
        ...[time, data.message_seq, data.to],
      );
    },
    "sealed.post_failed"({ time, data }, tables) {
      tables.run(
        "UPDATE {outbox} SET state = ?, failures = failures + 1, cause = ?, state_at = ? WHERE message_seq = ? AND recipient = ?",
        ...[data.is_final ? "failed" : "queued", data.cause, time, data.message_seq, data.to],
      );
    },
  },
};

export function posting(tables: Tables, messageSeq: number, recipient: string): Posting | undefined {
  return tables.get<Posting>("SELECT * FROM {outbox} WHERE message_seq = ? AND recipient = ?", messageSeq, recipient);
}

/** Oldest first. */
export function queued(tables: Tables): Posting[] {
  return tables.all<Posting>("SELECT * FROM {outbox} WHERE state = 'queued' ORDER BY message_seq");
}

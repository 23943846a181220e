import type { LoggedEvent } from "../../events/event.js";
import type { Version } from "../../projections/board.js";
import * as roster from "../../projections/roster.js";
import { briefly } from "../brief.js";
import type { Context } from "../context.js";
import { ERASED } from "../mail/body.js";

export interface EntryView {
  id: string;
  key: string;
  version: number;
  writer: string;
  written_at: string;
  /** Null for the version that deleted the key. */
  value: string | null;
  /** The value goes on. */
  truncated?: true;
}

export function entryView({ key, version, seq, deleted }: Version, { tables, log }: Context): EntryView {
  const { id, actor, time } = log.at(seq) as LoggedEvent;
  const value = deleted ? null : (log.content(seq)?.value ?? ERASED);
  return { id, key, version, writer: roster.nameOf(tables, actor), written_at: time, value };
}

export function briefEntry(entry: Partial<EntryView>): object {
  const { key, version, writer, value } = entry;
  return briefly(entry, { key, version, writer, value, deleted: value === null });
}

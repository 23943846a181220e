import { PostbookError } from "../errors.js";
import { NEWER_EVENTS } from "../events/catalog.js";
import type { Draft } from "../events/event.js";
import type { Projection } from "./runner/projection.js";
import type { Tables } from "./runner/tables.js";

export interface NewerEvent {
  type: string;
  version: number;
  feature: string | null;
}

/** The events beyond the first release's that the director has allowed in this log. */
export const projection: Projection<"upgrades"> = {
  name: "upgrades",
  version: 1,
  tables: ["allowed_events"],
  schema: "CREATE TABLE {allowed_events} (type TEXT PRIMARY KEY, version INTEGER NOT NULL) STRICT, WITHOUT ROWID;",
  apply: {
    "log.upgraded"({ data }, tables) {
      for (const [type, version] of Object.entries(data.versions)) {
        const sql =
          "INSERT INTO {allowed_events} VALUES (?, ?) ON CONFLICT DO UPDATE SET version = max(version, excluded.version)";
        tables.run(sql, type, version);
      }
    },
  },
};

export function isNewer({ type }: Draft): boolean {
  return type in NEWER_EVENTS && type !== "log.upgraded";
}

/** What this release can write and this log has not been upgraded for. */
export function notAllowed(tables: Tables): NewerEvent[] {
  return Object.entries(NEWER_EVENTS)
    .map(([type, about]): NewerEvent => ({ type, ...about }))
    .filter(
      ({ type, version }) =>
        version > (tables.value<number>("SELECT version FROM {allowed_events} WHERE type = ?", type) ?? 0),
    );
}

/** An older release refuses a log that holds an event it does not know, so one such event would lock its machine out. */
export function requireAllowed(drafts: Draft[], tables: Tables): void {
  const refused = notAllowed(tables).find((newer) =>
    drafts.some((draft) => isNewer(draft) && draft.type === newer.type),
  );
  if (!refused) return;
  throw new PostbookError(
    "forbidden",
    `This is off in a shared log that older releases may still use: ${refused.feature ?? refused.type}. Nothing was stored.`,
    "Once every machine has this release, the director runs `postbook backend upgrade`.",
  );
}

import { mkdirSync, readdirSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { SYSTEM } from "../../events/catalog.js";
import { recordFault } from "../../machine/faults.js";
import { unlessPresent } from "../../machine/home.js";
import { loadSettings } from "../../settings.js";
import type { QueryContext } from "../context.js";
import { findMessages } from "../mail/message.js";
import { headerOf } from "../mail/message-view.js";
import { type TaskContext, task } from "../operation.js";
import { Dependencies } from "../owed/dependencies.js";
import { type Alert, notify } from "./alert.js";
import { NEVER } from "./need.js";
import { type OpenNeed, openNeeds } from "./needs.js";

/** However many processes keep watch, a home's needs are worked out only this often. */
const LOOK_MILLISECONDS = 1500;
/** A need may be out of sight for a while, as during a turn, and come back as the same. */
const REMEMBERED_MILLISECONDS = 24 * 60 * 60 * 1000;

/**
 * Logs what has come due, and raises a notification for each new need. Most needs arise by time passing, and there
 * is no daemon, so every process that lasts does this now and then.
 */
export const keepWatch = task("keep_watch", async ({ isLast = false }: { isLast?: boolean }, context) => {
  await context.settle();
  const folder = join(context.home, "announced");
  const lookedAt = statSync(folder, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  if (!isLast && Math.abs(Date.now() - lookedAt) < LOOK_MILLISECONDS) return;
  const { settings } = loadSettings(context.home);
  if (settings["notify.desktop"] || settings["notify.command"])
    await announce(folder, context).catch((error) => recordFault("notification", error, context.home));
});

/** A file for each key says that this machine has told of it. Of several processes, only one can make it. */
async function announce(folder: string, { home, store, query, queryInSteps }: TaskContext): Promise<void> {
  unlessPresent(() => mkdirSync(folder, { mode: 0o700 }));
  utimesSync(folder, new Date(), new Date());
  const open = await queryInSteps((context) => openNeeds(new Dependencies(context), context));
  const known = new Set(readdirSync(folder));
  const isRipe = ({ since, quietSeconds = 0 }: OpenNeed): boolean =>
    quietSeconds !== NEVER && (since === null || Math.abs(store.now() - Date.parse(since)) >= quietSeconds * 1000);
  for (const need of open.filter((each) => !known.delete(each.key) && isRipe(each))) {
    const alert = await query((context) => alertOf(need, context));
    unlessPresent(() => {
      writeFileSync(join(folder, need.key), "", { flag: "wx" });
      notify(alert, home);
    });
  }
  for (const path of [...known].map((key) => join(folder, key))) {
    const madeAt = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (Date.now() - madeAt > REMEMBERED_MILLISECONDS) rmSync(path, { force: true });
  }
}

/** It may leave this machine, so it has the need's `text` and never its `subject`. */
function alertOf({ kind, agent, text, id = "", since }: OpenNeed, context: QueryContext): Alert {
  const [message] = findMessages(id, { ...context, actor: { ...context.actor, kind: "director" } });
  const header = message && headerOf(message, context);
  return {
    id: header?.id ?? null,
    seq: header?.seq ?? null,
    thread: header?.thread ?? null,
    from: SYSTEM,
    from_kind: "system",
    type: "note",
    priority: 0,
    subject: agent ? `${agent} ${text}` : text,
    sent_at: since ?? new Date(context.now).toISOString(),
    need: kind,
  };
}

import type { Origin } from "../../events/catalog.js";
import { voucherFor } from "../../events/hash.js";
import * as sessions from "../../projections/sessions.js";
import type { DecisionContext, LiveContext } from "../context.js";

function voucherOf(harness: string, conversation: string, folder: string, { machineKey }: LiveContext): string {
  return voucherFor(["conversation", harness, conversation, folder], machineKey());
}

/** Vouches for a conversation that the caller's own process runs, so that this machine may resume it. */
export function vouchedOrigin(
  conversation: string,
  context: DecisionContext,
  folder = context.place?.cwd,
): { origin: Origin } | undefined {
  const { session } = context;
  if (!session?.process || folder === undefined) return undefined;
  return { origin: { folder, voucher: voucherOf(session.harness, conversation, folder, context) } };
}

/** A harness files each conversation under the folder that it was started in, wherever its shell has gone since. */
export function originAfter(
  session: sessions.Session,
  conversation: string,
  context: DecisionContext,
): { origin: Origin } | undefined {
  return vouchedOrigin(conversation, context, vouchedFolder(session, context));
}

/** Where a session's conversation began, if it was this machine that said so. */
export function vouchedFolder({ harness, conversation }: sessions.Session, context: LiveContext): string | undefined {
  const origin = sessions.originOf(context.tables, conversation);
  const isOwn = conversation && origin?.voucher === voucherOf(harness, conversation, origin?.folder ?? "", context);
  return isOwn ? origin?.folder : undefined;
}

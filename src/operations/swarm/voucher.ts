import type { LaunchRequested } from "../../events/catalog.js";
import type { Draft, LoggedEvent } from "../../events/event.js";
import { voucherFor } from "../../events/hash.js";
import type { LogReader } from "../../events/log.js";
import type { DecisionContext, LiveContext } from "../context.js";

/** All that a launch runs. */
export interface Order {
  data: Omit<LaunchRequested, "voucher">;
  command: string[] | undefined;
}

function voucherOf(id: string, { data, command }: Order, machineKey: string): string {
  return voucherFor([id, data, command], machineKey);
}

/** Other machines write to a shared log too, and none of them may start a process on this one. */
export function vouchedRequest(order: Order, context: DecisionContext): Draft {
  const { data, command } = order;
  const id = context.newId();
  const voucher = voucherOf(id, order, context.machineKey());
  return { type: "launch.requested", id, data: { ...data, voucher }, ...(command && { content: { command } }) };
}

/** The order at this position, if this machine made it. */
export function ownOrder(seq: number, log: LogReader, machineKey: string): Order | undefined {
  const { id, data: stored } = log.at(seq) as LoggedEvent<"launch.requested">;
  const { voucher, command: _mark, ...data } = stored;
  const order = { data, command: log.content(seq)?.command };
  return voucher === voucherOf(id, order, machineKey) ? order : undefined;
}

export function isOwnLaunch({ seq }: { seq: number }, { log, machineKey }: LiveContext): boolean {
  return ownOrder(seq, log, machineKey()) !== undefined;
}

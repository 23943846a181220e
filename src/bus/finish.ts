import { LIMITS } from "../limits.js";
import { briefResult } from "../operations/brief.js";
import type { Envelope } from "../operations/input/schema.js";
import { markRead } from "../operations/mail/receipts.js";
import type { AnyOperation } from "../operations/operation.js";
import * as inbox from "../projections/inbox.js";
import type { CallOptions } from "./door.js";
import type { Admitted, Runtime } from "./runtime.js";
import { cancelled } from "./waiting.js";

interface Outcome {
  input: object;
  result: object;
  admitted: Admitted;
}

/** Completes a result, marks the mail in it as read, and shortens it for a model. */
export async function finish(
  runtime: Runtime,
  operation: AnyOperation,
  { input, result: found, admitted }: Outcome,
  { at, isLookOnly, isBrief, signal }: CallOptions & Envelope,
): Promise<object> {
  const { complete, delivers, brief } = operation;
  const whole = complete && at === undefined ? await complete(found, runtime.taskContext(admitted)) : found;
  const delivered = (!isLookOnly && delivers?.(whole, input)) || [];
  const result = delivered.length > 0 ? { ...whole, ...(await deliver(runtime, delivered, admitted, signal)) } : whole;
  if (!isBrief || !brief) return result;
  return runtime.query(admitted, (context) => briefResult(result, brief(result, input, context)));
}

async function deliver(runtime: Runtime, seqs: number[], admitted: Admitted, signal?: AbortSignal): Promise<object> {
  const checkCaller = (): void => {
    // The answer to a cancelled call is never sent. It may be cancelled even while it waits for the lock.
    if (signal?.aborted) throw cancelled();
    admitted.checkCaller?.();
  };
  for (let start = 0; start < seqs.length; start += LIMITS.messagesInCommit) {
    if (start > 0 || signal) await new Promise(setImmediate);
    await runtime.apply(markRead, seqs.slice(start, start + LIMITS.messagesInCommit), { ...admitted, checkCaller });
  }
  const { failure } = admitted.patience ?? {};
  if (failure) return { warning: `This mail stays unread. ${failure.message}` };
  return { unread: await runtime.query(admitted, ({ tables, actor }) => inbox.unreadCount(tables, actor.id)) };
}

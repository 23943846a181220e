import type { Draft, LoggedEvent } from "../events/event.js";
import { sha256 } from "../events/hash.js";
import { recordFault } from "../machine/faults.js";
import { newToken } from "../machine/random.js";
import { mayUnblock } from "../operations/due.js";
import type { Command } from "../operations/operation.js";
import type { Retry } from "../store/retries.js";
import type { Admitted, Runtime } from "./runtime.js";

async function commit(
  runtime: Runtime,
  command: Command<object, object>,
  input: object,
  admitted: Admitted,
  key: string | undefined,
): Promise<object> {
  const decide = (now: number): Draft[] => {
    admitted.checkCaller?.();
    return command.decide(input, runtime.decisionContext(admitted, now));
  };
  const isIdle =
    command.isMostlyIdle &&
    key === undefined &&
    (await runtime.store.read(() => decide(runtime.store.now()))).length === 0;
  const { events, duplicate } = isIdle
    ? { events: [], duplicate: false }
    : await runtime.commit(
        {
          actor: admitted.actor.id,
          session: admitted.actor.session,
          retry: retryOf(runtime, command, input, admitted, key),
          decide,
        },
        admitted.patience,
      );
  // The command is stored, so a failure here must not look like its own; a later call makes it up.
  if (mayUnblock(events))
    await runtime.settle(admitted.patience).catch((error) => recordFault("settle", error, runtime.home.path));
  const added = await command.afterCommit?.(events, input, runtime.taskContext(admitted));
  const result = await runtime.query(admitted, (context) => command.result(events, input, context));
  return added || duplicate ? { ...result, ...added, ...(duplicate && { duplicate }) } : result;
}

export async function runCommand(
  runtime: Runtime,
  command: Command<object, object>,
  input: object,
  admitted: Admitted,
  key: string | undefined,
): Promise<object> {
  if (!command.mintsToken) return commit(runtime, command, input, admitted, key);
  const token = newToken();
  const result = await commit(runtime, command, input, { ...admitted, tokenHash: sha256(token) }, key);
  return "duplicate" in result ? result : { ...result, token };
}

function retryOf(
  runtime: Runtime,
  { name, isRepeatOf }: Command<object, object>,
  input: object,
  admitted: Admitted,
  key: string | undefined,
): Retry | undefined {
  if (key !== undefined) return { command: name, key, input };
  // Models retry without a key. A program that sends the same thing twice means it.
  if (!isRepeatOf || admitted.caller?.surface !== "mcp") return undefined;
  return {
    command: name,
    input,
    isRepeatOf: (events: LoggedEvent[]) => isRepeatOf(events, runtime.decisionContext(admitted, runtime.store.now())),
  };
}

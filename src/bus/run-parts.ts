import type { LoggedEvent } from "../events/event.js";
import { sha256 } from "../events/hash.js";
import type { Command } from "../operations/operation.js";
import { runCommand } from "./run-command.js";
import type { Admitted, Runtime } from "./runtime.js";

/** Runs a command, in as many commits as its `parts` ask for. */
export async function runParts(
  runtime: Runtime,
  command: Command<object, object>,
  input: object,
  admitted: Admitted,
  key: string | undefined,
): Promise<object> {
  const { parts } = command;
  if (!parts) return runCommand(runtime, command, input, admitted, key);
  const [earlier, results] = [[] as LoggedEvent[], [] as object[]];
  let latest: LoggedEvent[] = [];
  const part: Command<object, object> = {
    ...command,
    decide: (_input, context) => command.decide(input, context, earlier),
    result(events, _input, context) {
      latest = events;
      return command.result(events, input, context);
    },
  };
  for (;;) {
    // Each part has a key of its own, so a retry finds those that were done and then does the rest.
    const partKey = key === undefined || results.length === 0 ? key : sha256(`${results.length} ${key}`);
    const result = await runCommand(runtime, part, input, admitted, partKey);
    results.push(result);
    if (!parts.isFull(latest, input)) return results.length === 1 ? result : { ...result, ...parts.join(results) };
    earlier.push(...latest);
    await new Promise(setImmediate);
  }
}

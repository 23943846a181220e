import type { Command } from "commander";
import type { Dispatcher } from "../bus/dispatcher.js";
import { authorize } from "../operations/catalog.js";
import { type Call, withBus } from "./perform.js";
import { requirePresent } from "./present.js";

/** `withBus` for work that no operation guards, such as a setting, git or a process. */
export function asDirector<Result>(
  command: Command,
  work: (call: Call, dispatcher: Dispatcher) => Promise<Result>,
): Promise<Result> {
  requirePresent(command);
  return withBus(command, async (call, dispatcher) => {
    await call(authorize, {});
    return work(call, dispatcher);
  });
}

import type { Caller } from "../bus/caller.js";
import type { Dispatcher } from "../bus/dispatcher.js";
import { sleep } from "../events/clock.js";
import * as sessions from "../projections/sessions.js";
import { Waker } from "../wake/waker.js";
import { keyCourier } from "./key-courier.js";
import type { Terminal } from "./terminal.js";

const LOOK_MILLISECONDS = 500;

/** Runs a waker for each session that the harness's hooks open for this agent, until the signal aborts. */
export async function wakeByKeys(
  agent: string,
  terminal: Terminal,
  dispatcher: Dispatcher,
  signal: AbortSignal,
): Promise<void> {
  const { store } = dispatcher.runtime;
  const courier = keyCourier(terminal);
  while (!signal.aborted) {
    // A later one would be that of a harness which the launched one has started.
    const [session] = await store.read(() => sessions.openOf(store.tables, agent));
    if (session?.is_hooked) {
      const caller: Caller = { surface: "hook", session: { harness: session.harness, key: session.key } };
      await new Waker({ dispatcher, caller, courier, host: "plugin", signal }).run();
    }
    await sleep(LOOK_MILLISECONDS);
  }
}

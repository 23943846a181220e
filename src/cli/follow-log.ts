import type { Door } from "../bus/door.js";
import { LIMITS } from "../limits.js";
import * as OPERATIONS from "../operations/catalog.js";
import type { EventView } from "../operations/log/event-view.js";
import type { Call } from "./perform.js";

/** The events that `log` gives for this filter, and then each new one, for ever. */
export async function* followLog(call: Call, door: Door, filter: object): AsyncGenerator<EventView> {
  let page = await call(OPERATIONS.log, filter);
  for (;;) {
    yield* page.events;
    await door.changes.next(page.position);
    page = await call(OPERATIONS.log, { ...filter, after: page.position, limit: LIMITS.pageItems });
  }
}

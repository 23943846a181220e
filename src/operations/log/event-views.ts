import type { LoggedEvent } from "../../events/event.js";
import type { Context } from "../context.js";
import { mapInSteps, type Steps, weightOfLists, weightOfText } from "../steps.js";
import { type EventView, eventView } from "./event-view.js";

export function eventViews(events: LoggedEvent[], context: Context): Steps<EventView[]> {
  return mapInSteps(
    events,
    (event) => eventView(event, context),
    (event) => weightOfText(event.seq, context) + weightOfLists(event),
  );
}

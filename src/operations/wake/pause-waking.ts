import type { Draft } from "../../events/event.js";
import * as wakes from "../../projections/wakes.js";
import { FLAG } from "../input/fields.js";
import { command } from "../operation.js";

export const pauseWaking = command({
  name: "pause_waking",
  description: "Hold back every wake, or let them go on. Mail is still stored and mentioned.",
  access: "director",
  fields: { paused: FLAG },
  required: ["paused"],
  decide: ({ paused }, { tables }): Draft[] =>
    paused === wakes.isPaused(tables) ? [] : [{ type: paused ? "wake.paused" : "wake.resumed", data: {} }],
  result: (_events, { paused }): { paused: boolean } => ({ paused }),
});

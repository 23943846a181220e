import type { Draft } from "../../events/event.js";
import * as wakes from "../../projections/wakes.js";
import { LABEL } from "../input/fields.js";
import { command } from "../operation.js";
import { fail } from "./outcomes.js";

export const reportWake = command({
  name: "report_wake",
  description: "Say what became of a leased wake. stored means that the harness keeps it, so it is never sent again.",
  access: "session",
  fields: {
    upto_seq: { type: "integer" },
    outcome: { type: "string", enum: ["delivered", "stored", "failed"] },
    cause: LABEL,
  },
  required: ["upto_seq", "outcome"],
  isPassive: true,

  decide({ upto_seq, outcome, cause = "no cause was given" }, context): Draft[] {
    const { tables, actor } = context;
    const cursor = wakes.cursorOf(tables, actor.id);
    if (cursor.state !== "leased" || cursor.session !== actor.session || cursor.upto_seq !== upto_seq) return [];
    if (outcome === "failed") return fail(cause, context);
    return [{ type: "wake.delivered", data: { agent: actor.id, upto_seq, is_stored: outcome === "stored" } }];
  },

  result: (events): { recorded: boolean } => ({ recorded: events.length > 0 }),
});

import type { Draft } from "../../events/event.js";
import { LIMITS } from "../../limits.js";
import type { DecisionContext, LiveContext } from "../context.js";
import { command } from "../operation.js";
import { Dependencies } from "./dependencies.js";

/** What an agent says is none of the log's business, unless it may turn out to have stalled. */
export function wantsLastWords(context: LiveContext): boolean {
  return new Dependencies(context).debtsOf(context.actor.id).length > 0 && context.settings()["stall.last_words"];
}

export const noteLastWords = command({
  name: "note_last_words",
  description: "Keep what the caller's model said at the end of its turn, if it owes work.",
  access: "session",
  fields: { words: { type: "string", minLength: 1, maxLength: LIMITS.excerptCharacters } },
  required: ["words"],
  isPassive: true,

  decide({ words }, context: DecisionContext): Draft[] {
    const { id: agent, session } = context.actor;
    if (!session || !context.mayWrite("turn.ended") || !wantsLastWords(context)) return [];
    return [{ type: "turn.ended", data: { session, agent }, content: { last_words: words } }];
  },

  result: (events): { recorded: boolean } => ({ recorded: events.length > 0 }),
});

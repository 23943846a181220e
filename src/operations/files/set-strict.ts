import type { Draft } from "../../events/event.js";
import type { Place } from "../../machine/place.js";
import * as repositories from "../../projections/repositories.js";
import { ensureRepository } from "../agents/placement.js";
import { FLAG } from "../input/fields.js";
import { command } from "../operation.js";

export const setStrict = command({
  name: "set_strict",
  description: "Choose whether a reservation also stops commits and edits in this repository's other worktrees.",
  access: "director",
  fields: { strict: FLAG },
  required: ["strict"],
  usesPlace: () => "any",

  decide({ strict }, context): Draft[] {
    const { id: repository, drafts } = ensureRepository(context.place as Place, context);
    if (repositories.isStrict(context.tables, repository) === strict) return [];
    return [...drafts, { type: "repository.configured", data: { repository, strict } }];
  },

  result: (_events, { strict }): { strict: boolean } => ({ strict }),
});

import { PostbookError } from "../../errors.js";
import type { Draft } from "../../events/event.js";
import * as roster from "../../projections/roster.js";
import { newName } from "../agents/names.js";
import { TEXT } from "../input/fields.js";
import { command } from "../operation.js";
import { type Issued, issue } from "./tokens.js";

export const createActor = command({
  name: "create_actor",
  description: "Give an outside tool a name and a token. Its mail is marked as external.",
  access: "director",
  isLocalOnly: true,
  fields: { name: TEXT },
  required: ["name"],
  mintsToken: true,

  decide(input, context): Draft[] {
    const name = newName(input.name);
    if (roster.byName(context.tables, name)) {
      throw new PostbookError(
        "name_taken",
        `The name ${name} is taken.`,
        `Choose another. An actor gets a new token from \`postbook token rotate ${name}\`.`,
      );
    }
    const id = context.newId();
    return [{ type: "agent.registered", id, data: { name, external: true } }, issue(id, undefined, context)];
  },

  result: (_events, { name }): Issued => ({ name: newName(name) }),
});

import { mkdirSync } from "node:fs";
import { PostbookError, quoted } from "../../errors.js";
import { type Draft, ofType } from "../../events/event.js";
import * as accounts from "../../projections/accounts.js";
import { newName } from "../agents/names.js";
import { FLAG, TEXT } from "../input/fields.js";
import { command } from "../operation.js";
import { type AccountView, accountView, homeOf } from "./account.js";

export const createAccount = command({
  name: "create_account",
  description: "Let a person's machines use this hub, with a log of their own and a token.",
  access: "director",
  isLocalOnly: true,
  fields: {
    name: TEXT,
    own_log: { ...FLAG, description: "Share the hub's own log instead" },
    database: { ...TEXT, description: "Keep its log in the PostgreSQL database of this name" },
  },
  required: ["name"],
  mintsToken: true,

  decide({ own_log, database, ...input }, context): Draft[] {
    const name = newName(input.name);
    const { kind, databases } = context.backend();
    if (kind === "hub") {
      throw new PostbookError(
        "forbidden",
        "This machine is a hub's client.",
        "Make accounts on the hub's own machine.",
      );
    }
    if (accounts.byName(context.tables, name)) {
      const hint = `Choose another name, or get it a new token with \`postbook account rotate ${name}\`.`;
      throw new PostbookError("name_taken", `The account ${name} exists already.`, hint);
    }
    if (database !== undefined && (own_log || !databases.includes(database))) {
      throw new PostbookError(
        "invalid_input",
        own_log ? "The hub's own log is in no other database." : `No database is named ${quoted(database)}.`,
        "Leave out the database, or name one first with `postbook account database NAME URL`.",
      );
    }
    const log = own_log ? "own" : database !== undefined || kind === "postgres" ? "postgres" : "file";
    return [
      {
        type: "account.created",
        data: { name, hash: context.tokenHash as string, log, ...(database && { database }) },
      },
    ];
  },

  async afterCommit(events, _input, { home }): Promise<void> {
    for (const { id, data } of ofType(events, "account.created"))
      mkdirSync(homeOf({ id, ...data }, home), { recursive: true, mode: 0o700 });
  },

  result: (_events, { name }, context): AccountView => accountView(name, context),
});

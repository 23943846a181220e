import * as contacts from "../../projections/contacts.js";
import { hasKeys } from "../../sealed/key-file.js";
import { task } from "../operation.js";
import { exchange, hasPassed, readNote } from "./check.js";

/** Posts, picks up and beats for each address of this machine that has not had a round for this many seconds. */
export const makeRound = task("make_round", async (seconds: number, context): Promise<void> => {
  const { home } = context;
  const due = (await context.query(({ tables }) => contacts.ownAddresses(tables))).filter(
    ({ address }) => hasKeys(home, address) && hasPassed(seconds * 1000, readNote(home, address).last_check),
  );
  // `sealed status` and `doctor` show how each went.
  await Promise.allSettled(due.map((own) => exchange(own, "timer", context)));
});

import { existsSync } from "node:fs";
import { PostbookError } from "../../errors.js";
import { DIRECTOR } from "../../events/catalog.js";
import { sha256 } from "../../events/hash.js";
import * as accounts from "../../projections/accounts.js";
import { readChoice } from "../../store/backends/choice.js";
import { PostgresLog } from "../../store/backends/postgres.js";
import { isPostgresUrl } from "../../store/backends/postgres-url.js";
import { requireAgentId } from "../agents/names.js";
import type { Actor } from "../context.js";
import { task } from "../operation.js";
import { homeOf } from "./account.js";
import { entitlementOf, requireEntitled, startTrial } from "./entitlement.js";

/** The account whose token this is, if it is one. Any use that is not free must be entitled, and starts the trial. */
export const visitingAccount = task(
  "visiting_account",
  async ({ secret, isFree }: { secret: string; isFree: boolean }, { catchUp, query, apply }) => {
    // Another hub on the same database may just have revoked it.
    await catchUp();
    const found = await query(({ tables, settings, now }) => {
      const account = accounts.withHash(tables, sha256(secret));
      return account && { account, entitlement: entitlementOf(account, settings(), now) };
    });
    if (!found || isFree) return found;
    requireEntitled(found.entitlement);
    if (found.entitlement.state !== "free") await apply(startTrial, found.account.id);
    return found;
  },
);

export const actorNamed = task("actor_named", (name: string, { query }) =>
  query(({ tables }): Actor => {
    const id = requireAgentId(tables, name);
    return { id, kind: id === DIRECTOR ? "director" : "agent", session: null };
  }),
);

/** Where an account's log is kept, ready to be opened. */
export const logOfAccount = task("log_of_account", async (account: accounts.Account, { home: hubHome }) => {
  const home = homeOf(account, hubHome);
  const { url, databases } = readChoice(hubHome);
  const database = account.database === null ? url : databases?.[account.database];
  // An empty log in its place would look as if the account had no mail.
  if (account.log === "file" ? !existsSync(home) : !isPostgresUrl(database ?? "")) {
    throw new PostbookError(
      "store_unavailable",
      `This hub does not have the log of ${account.name}.`,
      "Its host can see where that should be with `postbook account list`.",
    );
  }
  const remote =
    account.log === "postgres"
      ? new PostgresLog(database as string, `postbook_${account.id.toLowerCase()}`)
      : undefined;
  await remote?.setUp();
  return { home, account: { remote } };
});

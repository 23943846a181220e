import { existsSync } from "node:fs";
import { readChoice } from "../../bus/backends/choice.js";
import { PostgresLog } from "../../bus/backends/postgres.js";
import { isPostgresUrl } from "../../bus/backends/postgres-url.js";
import { Dispatcher } from "../../bus/dispatcher.js";
import { PostbookError } from "../../errors.js";
import { homeOf } from "../../operations/accounts/account.js";
import type { Account } from "../../projections/accounts.js";
import { Turns } from "./turns.js";

const IDLE_MILLISECONDS = 60_000;

export interface AccountLog {
  dispatcher: Dispatcher;
  turns: Turns;
}

interface Opened {
  log: Promise<AccountLog>;
  users: number;
  closer?: NodeJS.Timeout;
}

/** Opens each account's log when it is used, and closes it when it has not been for a while. */
export class AccountLogs {
  private readonly own: AccountLog;
  private readonly opened = new Map<string, Opened>();

  constructor(private readonly hub: Dispatcher) {
    this.own = { dispatcher: hub, turns: new Turns(hub.runtime.store) };
  }

  /** It stays open at least until the signal aborts. */
  async use(account: Account, signal: AbortSignal): Promise<AccountLog> {
    if (account.log === "own") return this.own;
    signal.throwIfAborted();
    const opened = this.opened.get(account.id) ?? { log: this.open(account), users: 0 };
    this.opened.set(account.id, opened);
    clearTimeout(opened.closer);
    opened.users++;
    signal.addEventListener("abort", () => {
      if (--opened.users === 0)
        opened.closer = setTimeout(() => this.shut(account.id, opened), IDLE_MILLISECONDS).unref();
    });
    return opened.log.catch(async (error) => {
      await this.shut(account.id, opened);
      throw error;
    });
  }

  private async open(account: Account): Promise<AccountLog> {
    const hubHome = this.hub.runtime.home.path;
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
    const dispatcher = await Dispatcher.open({ home, account: { remote } });
    return { dispatcher, turns: new Turns(dispatcher.runtime.store) };
  }

  private async shut(id: string, opened: Opened): Promise<void> {
    if (this.opened.get(id) === opened) this.opened.delete(id);
    const log = await opened.log.catch(() => undefined);
    log?.turns.end();
    await log?.dispatcher.close();
  }

  async close(): Promise<void> {
    this.own.turns.end();
    await Promise.all([...this.opened].map(([id, opened]) => this.shut(id, opened)));
  }
}

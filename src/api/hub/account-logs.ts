import type { Door } from "../../bus/door.js";
import { openDoor } from "../../bus/open-door.js";
import { logOfAccount } from "../../operations/accounts/visit.js";
import type { Account, Entitlement } from "../../projections/accounts.js";
import { AppendQueue } from "./append-queue.js";

const IDLE_MILLISECONDS = 60_000;

export interface AccountLog {
  door: Door;
  appendQueue: AppendQueue;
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

  constructor(private readonly hub: Door) {
    this.own = { door: hub, appendQueue: new AppendQueue(hub) };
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
    const door = await openDoor(await this.hub.call(logOfAccount, account));
    return { door, appendQueue: new AppendQueue(door) };
  }

  private async shut(id: string, opened: Opened): Promise<void> {
    if (this.opened.get(id) === opened) this.opened.delete(id);
    const log = await opened.log.catch(() => undefined);
    log?.appendQueue.end();
    await log?.door.close();
  }

  async close(): Promise<void> {
    this.own.appendQueue.end();
    await Promise.all([...this.opened].map(([id, opened]) => this.shut(id, opened)));
  }
}

/** A request that has shown an account's token. */
export interface Visit extends AccountLog {
  account: Account;
  entitlement: Entitlement;
}

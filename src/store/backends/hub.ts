import { request as plainRequest } from "node:http";
import { request as secureRequest } from "node:https";
import { text } from "node:stream/consumers";
import { type Failure, PostbookError } from "../../errors.js";
import type { EventRecord } from "../../events/record.js";
import { LIMITS } from "../../limits.js";
import { newId } from "../../machine/random.js";
import type { Entitlement } from "../../projections/accounts.js";
import type { PresenceEntry } from "../presence-table.js";
import { type Cursor, type Page, type RemoteLog, unreachable } from "./remote-log.js";

interface Asking {
  body?: object;
  /** How long the hub may rightly stay silent. */
  waitSeconds?: number;
  signal?: AbortSignal;
}

/** An account's log at a hub. docs/internals/shared-log.md lists the routes. */
export class HubLog implements RemoteLog {
  /** The lock that this client holds or waits for. The protocol calls it a turn. */
  private lockId: string | undefined;

  constructor(
    readonly name: string,
    readonly token: string | undefined,
  ) {}

  pull({ seq, revision }: Cursor, purpose?: "export"): Promise<Page> {
    return this.ask(`hub/${purpose ?? "pull"}?seq=${seq}&revision=${revision}`);
  }

  async append(records: EventRecord[], holdsLock: boolean, purpose?: "import"): Promise<boolean> {
    const body = { records, has_turn: holdsLock, turn: this.lockId, is_import: purpose && true };
    // The hub unlocks with the append.
    this.lockId = undefined;
    return (await this.ask<{ stored: boolean }>("hub/append", { body })).stored;
  }

  async lockForAppend(): Promise<() => void> {
    const turn = newId();
    await this.ask("hub/take-turn", { body: { turn }, waitSeconds: LIMITS.lockWaitSeconds });
    this.lockId = turn;
    return () => {
      if (this.lockId === turn) this.ask("hub/end-turn", { body: { turn } }).catch(() => {});
    };
  }

  async note(facts: PresenceEntry[]): Promise<void> {
    await this.ask("hub/presence", { body: { facts } });
  }

  async changed(after: number, signal: AbortSignal): Promise<void> {
    await this.ask(`hub/changes?seq=${after}`, { waitSeconds: LIMITS.hubChangesSeconds, signal });
  }

  /** Succeeds if a hub answers. It needs no token. */
  async greet(): Promise<void> {
    await this.answerTo("authentication-status", {});
  }

  entitlement(): Promise<Entitlement> {
    return this.ask("entitlement");
  }

  private async ask<Answer>(route: string, asking: Asking = {}): Promise<Answer> {
    if (!this.token) {
      const hint = "Run `postbook login`, or set POSTBOOK_TOKEN.";
      throw new PostbookError("unauthorized", `This machine has no token for the hub ${this.name}.`, hint);
    }
    if (!/^[!-~]+$/.test(this.token)) {
      const hint = "Copy it again: it starts with pb_.";
      throw new PostbookError("unauthorized", "The token holds a space or a character outside ASCII.", hint);
    }
    return this.answerTo(route, asking);
  }

  private async answerTo<Answer>(route: string, asking: Asking): Promise<Answer> {
    const answer = await this.exchange(route, asking).catch((cause) => {
      throw unreachable(this.name, cause);
    });
    if (!("error" in answer)) return answer as Answer;
    const { code, message, hint, ...details } = (answer as Failure).error;
    if (code === "unauthorized") {
      const advice = "Get an account's token from its host, and run `postbook login`.";
      throw new PostbookError(code, `The hub ${this.name} refuses this machine's token.`, advice);
    }
    // The hub's own words would tell this machine to restart and upgrade, which cannot help.
    if (code === "store_newer") {
      const advice = "Ask its host to upgrade Postbook there and restart `postbook serve`, then try again.";
      throw new PostbookError(
        code,
        `The hub ${this.name} runs a release of Postbook that is too old for this.`,
        advice,
      );
    }
    // A hub that is stopping calls off its waits.
    throw new PostbookError(code === "cancelled" ? "store_unavailable" : code, message, hint, { details });
  }

  /** `fetch` would take longer to load than a whole hook. */
  private exchange(route: string, { body, waitSeconds = 0, signal }: Asking): Promise<object> {
    const seconds = LIMITS.backendSeconds + waitSeconds;
    const request = (this.name.startsWith("https:") ? secureRequest : plainRequest)(`${this.name}/api/v1/${route}`, {
      method: body ? "POST" : "GET",
      headers: this.token ? { authorization: `Bearer ${this.token}` } : {},
      timeout: seconds * 1000,
      ...(signal && { signal }),
    });
    return new Promise((resolve, reject) => {
      request.on("error", reject).on("timeout", () => request.destroy(new Error(`no answer in ${seconds} s`)));
      request.on("response", (response) => {
        const isHub = response.headers["postbook-hub"] !== undefined;
        if (!isHub) reject(new Error(`it answers with status ${response.statusCode}, and not as a hub`));
        text(response).then(JSON.parse).then(resolve, reject);
      });
      request.end(body && JSON.stringify(body));
    });
  }

  async close(): Promise<void> {}
}

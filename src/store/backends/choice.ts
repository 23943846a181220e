import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { PostbookError } from "../../errors.js";
import { parseJsonc } from "../../jsonc.js";
import { isPostgresUrl } from "./postgres-url.js";

/** Where a home's log lives. The file is private, since all of it but `url`'s host may be secret. */
export interface BackendChoice {
  /** A hub or a PostgreSQL database. Without one, the home's own file. */
  url?: string | undefined;
  /** By hub, so that one is never sent another's. */
  tokens?: Record<string, string>;
  /** The connection strings that a hub's accounts may be spread over, by name. */
  databases?: Record<string, string>;
  /** It changes with each switch, which tells running processes that theirs is no longer the backend. */
  switched_at?: string;
}

export function choicePath(home: string): string {
  return join(home, "backend.json");
}

export function readChoice(home: string): BackendChoice {
  const path = choicePath(home);
  try {
    return existsSync(path) ? parseJsonc(readFileSync(path, "utf8"), path) : {};
  } catch (cause) {
    const hint = "Choose the backend again with `postbook backend set`.";
    throw new PostbookError("store_unavailable", (cause as Error).message, hint, { cause });
  }
}

export function kindOf({ url }: BackendChoice): BackendKind {
  return url === undefined ? "sqlite" : isPostgresUrl(url) ? "postgres" : "hub";
}

export function tokenFor({ url = "", tokens }: BackendChoice): string | undefined {
  return process.env.POSTBOOK_TOKEN?.trim() || tokens?.[url];
}

/** Returns a test of whether the backend has been switched since this choice was read. It is cheap enough for every call. */
export function watchChoice(home: string, { url, switched_at }: BackendChoice): () => boolean {
  const path = choicePath(home);
  let checkedAt: number | undefined = -1;
  let isSwitched = false;
  return () => {
    const changedAt = statSync(path, { throwIfNoEntry: false })?.ctimeMs;
    if (changedAt === checkedAt) return isSwitched;
    const current = readChoice(home);
    isSwitched = current.url !== url || current.switched_at !== switched_at;
    checkedAt = changedAt;
    return isSwitched;
  };
}

export type BackendKind = "sqlite" | "hub" | "postgres";

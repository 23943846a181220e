import { join } from "node:path";
import { sha256 } from "../../events/hash.js";
import type { Home } from "../../machine/home.js";
import { Store, type StoreOptions } from "../store.js";
import { type BackendChoice, tokenFor } from "./choice.js";
import { Copy } from "./copy.js";
import { HubLog } from "./hub.js";
import { PostgresLog } from "./postgres.js";
import { isPostgresUrl } from "./postgres-url.js";
import type { RemoteLog } from "./remote-log.js";

export function remoteOf(choice: BackendChoice): HubLog | PostgresLog | undefined {
  if (choice.url === undefined) return undefined;
  return isPostgresUrl(choice.url) ? new PostgresLog(choice.url) : new HubLog(choice.url, tokenFor(choice));
}

/** How the names of all copies of a backend begin. */
export function copyPrefix(backend: string): string {
  return `copy-${sha256(backend).slice(0, 8)}`;
}

/** Each backend has its own copy, and at a hub each token, so that no two logs ever meet in one file. */
export function copyPath(home: string, remote: RemoteLog): string {
  const account = remote instanceof HubLog ? `-${sha256(remote.token ?? "").slice(0, 8)}` : "";
  return join(home, `${copyPrefix(remote.name)}${account}.db`);
}

export function openStore(
  home: Home,
  remote: RemoteLog | undefined,
  options: Omit<StoreOptions, "home">,
): Promise<Store> {
  return remote
    ? Copy.of(remote, { ...options, home: { ...home, store: copyPath(home.path, remote) } })
    : Store.open({ ...options, home });
}

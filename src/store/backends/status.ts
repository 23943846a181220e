import { type Failure, PostbookError } from "../../errors.js";
import { prepareHome } from "../../machine/home.js";
import type { Entitlement } from "../../projections/accounts.js";
import type { StoreOptions } from "../store.js";
import type { BackendKind } from "./choice.js";
import { kindOf, readChoice } from "./choice.js";
import { Copy } from "./copy.js";
import { HubLog } from "./hub.js";
import { openStore, remoteOf } from "./open-store.js";

export interface BackendStatus {
  backend: BackendKind;
  /** Without any secret. */
  url: string | null;
  /** The log, or this machine's copy of it. */
  file: string;
  /** Null if the backend did not say. */
  events: number | null;
  entitlement?: Entitlement;
  /** Why it cannot be used now. */
  problem?: Failure["error"];
}

/** Asking is no use of an account, so it starts no trial. */
export async function backendStatus(home: string, onCatchUp?: StoreOptions["onCatchUp"]): Promise<BackendStatus> {
  const store = await openStore(prepareHome(home), remoteOf(readChoice(home)), { onCatchUp });
  const remote = store instanceof Copy ? store.remote : undefined;
  const status: BackendStatus = {
    backend: kindOf(readChoice(home)),
    url: remote?.name ?? null,
    file: store.connection.database.name,
    events: null,
  };
  try {
    if (remote instanceof HubLog) status.entitlement = await remote.entitlement();
    await store.catchUp("export");
    return { ...status, events: await store.read(() => store.log.head().seq) };
  } catch (error) {
    return { ...status, problem: PostbookError.from(error).toJSON().error };
  } finally {
    await store.close();
  }
}

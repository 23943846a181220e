import { timingSafeEqual } from "node:crypto";
import { sha256 } from "../events/hash.js";
import { directorKey } from "../machine/director-key.js";
import * as tokens from "../projections/tokens.js";
import { DIRECTOR_ACTOR } from "./caller.js";
import type { Principal } from "./door.js";
import type { Runtime } from "./runtime.js";

/** Digests have one length, so neither the comparison nor a lookup by one shows how near a guess was. */
function isSame(leftDigest: string, rightDigest: string): boolean {
  return timingSafeEqual(Buffer.from(leftDigest), Buffer.from(rightDigest));
}

export async function principalOf(secret: string, runtime: Runtime): Promise<Principal | undefined> {
  const { home, store } = runtime;
  const [digest, key] = [sha256(secret), directorKey(home.path)];
  if (key !== undefined && isSame(digest, sha256(key))) return { role: "director", actor: DIRECTOR_ACTOR };
  await runtime.catchUp();
  const token = await store.read(() => tokens.withHash(store.tables, digest));
  if (!token || !isSame(digest, token.hash)) return undefined;
  const { agent: id, session } = token;
  return session
    ? { role: "session", actor: { id, kind: "agent", session } }
    : { role: "actor", actor: { id, kind: "external", session } };
}

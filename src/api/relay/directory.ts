import { randomBytes } from "../../machine/random.js";
import { isEndpoint, isSealed, isSealedName, partsOf } from "../../sealed/address.js";
import { STATEMENTS } from "../../sealed/statements.js";
import { requireFresh, requireKeys, requireNotOlder, requireRoom, requireSignature } from "./checks.js";
import { RELAY_LIMITS } from "./limits.js";
import { Refusal } from "./refusal.js";
import { type Call, type Route, route } from "./route.js";
import type { RecordRow } from "./store.js";

interface Found {
  address: string;
  name: string;
  isOurs: boolean;
  record?: RecordRow;
}

const LIVE = { challenge_id: null, challenge: null };

function find({ store, domain: ours }: Call, text: string): Found {
  const address = text.trim().toLowerCase();
  const { name, domain } = partsOf(address);
  if (!isSealed(address) || !isSealedName(name) || !domain) throw new Refusal(400, "Write the address as name@domain.");
  return { address, name, isOurs: domain === ours, record: domain === ours ? store.record(name) : undefined };
}

function requireLive(record: RecordRow | undefined): asserts record is RecordRow {
  if (record?.challenge !== null) throw new Refusal(404, "The directory has no endpoint for that address.");
}

export const registerEndpoint: Route = route({
  method: "post",
  path: "/v1/directory/register",
  fields: {
    address: "string",
    endpoint: "string",
    sign_pub: "string",
    box_pub: "string",
    ts: "integer",
    sig: "string",
  },
  rate: "registrations",
  answer(call, body) {
    const { store, domain, now } = call;
    const { endpoint, sign_pub, box_pub, ts } = body;
    const { address, name, isOurs, record } = find(call, body.address);
    if (!isOurs) throw new Refusal(400, `This directory lists only addresses at ${domain}.`);
    if (endpoint.length > RELAY_LIMITS.endpointCharacters || !isEndpoint(endpoint))
      throw new Refusal(400, "An endpoint is an https:// URL, or an http:// one on a local host.");
    requireFresh(call, ts);
    requireKeys(body);
    requireSignature(sign_pub, STATEMENTS.register(address, endpoint, body, ts), body.sig);
    const holder = store.name(name);
    // Not 404, which clients take to mean that there is no directory.
    if (!holder) throw new Refusal(400, `Nobody has ${address}. Claim the name first.`);
    if (holder.sign_pub !== sign_pub) throw new Refusal(409, `${address} belongs to another key.`);
    requireNotOlder(ts, record?.register_ts);

    const update = { name, sign_pub, box_pub, endpoint, register_ts: ts, last_seen: now };
    if (record?.challenge === null) {
      store.saveRecord({ ...record, ...update });
      return { registered: true, address, endpoint };
    }
    const puzzle = { challenge_id: randomBytes(16).toString("hex"), challenge: randomBytes(16).toString("hex") };
    store.saveRecord({ ...update, ...puzzle, registered_at: now });
    return { status: "challenge", ...puzzle };
  },
});

export const answerChallenge: Route = route({
  method: "post",
  path: "/v1/directory/challenge",
  fields: { challenge_id: "string", address: "string", sig: "string" },
  rate: "answers",
  answer(call, { challenge_id, address: given, sig }) {
    const { address, record } = find(call, given);
    if (!record?.challenge || record.challenge_id !== challenge_id)
      throw new Refusal(400, "That challenge is not open. Register again for a new one.");
    requireSignature(record.sign_pub, STATEMENTS.challenge(challenge_id, record.challenge, address), sig);
    call.store.saveRecord({ ...record, ...LIVE, last_seen: call.now });
    return { registered: true, address, endpoint: record.endpoint };
  },
});

export const heartbeat: Route = route({
  method: "post",
  path: "/v1/directory/heartbeat",
  fields: { address: "string", ts: "integer", sig: "string" },
  answer(call, { address: given, ts, sig }) {
    const { address, record } = find(call, given);
    requireRoom(call, "heartbeats", address);
    requireFresh(call, ts);
    requireLive(record);
    requireSignature(record.sign_pub, STATEMENTS.heartbeat(address, ts), sig);
    // Counted only now, so that nobody else can use up the owner's quota.
    call.windows.heartbeats.count(address, call.now);
    call.store.saveRecord({ ...record, last_seen: call.now });
    return { ok: true, address, last_seen: call.now };
  },
});

export const lookUpEndpoint: Route = route({
  method: "get",
  path: "/v1/directory/:address",
  rate: "directoryLookups",
  answer(call) {
    const { address, record } = find(call, String(call.request.params.address));
    requireLive(record);
    const { endpoint, sign_pub, box_pub, registered_at, last_seen } = record;
    const stale = call.now - last_seen > call.staleSeconds;
    return { address, endpoint, sign_pub, box_pub, registered_at, last_seen, stale };
  },
});

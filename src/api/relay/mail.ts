import { randomBytes } from "../../machine/random.js";
import { signerOf, spend } from "./checks.js";
import { admitEnvelope } from "./envelopes.js";
import { RELAY_LIMITS } from "./limits.js";
import { Refusal } from "./refusal.js";
import { type Call, type Route, route } from "./route.js";

/** A bare name will do. Mail for another domain is sealed for that address, and could never be opened here. */
function recipientOf({ store, domain }: Call, to: string): string | undefined {
  const address = to.toLowerCase();
  return store.name(address.endsWith(`@${domain}`) ? address.slice(0, -domain.length - 1) : address)?.name;
}

/** Half of a mailbox fills only slowly, so that one client cannot shut out the rest. */
function takePlace({ store, windows, client, now }: Call, name: string): void {
  const waiting = store.countMail(name);
  if (waiting < RELAY_LIMITS.crowdedEnvelopes) return;
  const pair = `${client} ${name}`;
  if (waiting >= RELAY_LIMITS.mailboxEnvelopes || !windows.crowdedPosts.hasRoom(pair, now))
    throw new Refusal(507, "The mailbox has no room until its owner picks up mail.");
  windows.crowdedPosts.count(pair, now);
}

export const postMail: Route = route({
  method: "post",
  path: "/v1/mail",
  fields: { to: "string", envelope: "object" },
  takesEnvelope: true,
  rate: "posts",
  status: 202,
  answer(call, body) {
    const name = recipientOf(call, body.to);
    if (name) spend(call, "deliveries", name);
    const envelope = admitEnvelope(body.envelope, call.envelopeBytes);
    if (!name) throw new Refusal(404, `Nobody has that address at ${call.domain}.`);
    takePlace(call, name);
    const id = randomBytes(16).toString("hex");
    call.store.addMail(name, { id, envelope, received_at: call.now });
    return { id };
  },
});

export const fetchMail: Route = route({
  method: "get",
  path: "/v1/mail",
  answer(call) {
    const { name } = signerOf(call);
    spend(call, "fetches", name);
    return { messages: call.store.oldestMail(name, RELAY_LIMITS.fetchEnvelopes) };
  },
});

export const ackMail: Route = route({
  method: "post",
  path: "/v1/mail/ack",
  fields: { ids: "strings" },
  answer: (call, { ids }) => ({
    deleted: call.store.removeMail(signerOf(call).name, ids.slice(0, RELAY_LIMITS.ackIds)),
  }),
});

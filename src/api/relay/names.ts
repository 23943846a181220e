import { isSealedName } from "../../sealed/address.js";
import { STATEMENTS } from "../../sealed/statements.js";
import { requireFresh, requireKeys, requireNotOlder, requireSignature, signerOf } from "./checks.js";
import { Refusal } from "./refusal.js";
import { type Call, type Route, route } from "./route.js";

const RESERVED = new Set(
  `abuse admin administrator api help mail no-reply noreply official postmaster relay root security staff support
   system team www xod`.split(/\s+/),
);

function nameInPath({ request }: Call): string {
  return String(request.params.name).toLowerCase();
}

export const claimName: Route = route({
  method: "post",
  path: "/v1/names",
  fields: { name: "string", sign_pub: "string", box_pub: "string", ts: "integer", sig: "string" },
  rate: "claims",
  answer(call, { name: given, sign_pub, box_pub, ts, sig }) {
    const { store, domain, now } = call;
    const name = given.toLowerCase();
    if (!isSealedName(name))
      throw new Refusal(400, "A name is 1 to 32 of a-z 0-9 . _ - and starts and ends with a letter or digit.");
    if (RESERVED.has(name)) throw new Refusal(400, `The name ${name} is reserved. Choose another.`);
    requireFresh(call, ts);
    requireKeys({ sign_pub, box_pub });
    requireSignature(sign_pub, STATEMENTS.claim(name, { sign_pub, box_pub }, ts), sig);
    const holder = store.name(name);
    if (holder && holder.sign_pub !== sign_pub) throw new Refusal(409, `${name}@${domain} belongs to another key.`);
    requireNotOlder(ts, holder?.claim_ts ?? store.removalTime(name, sign_pub));
    store.saveName({ name, sign_pub, box_pub, claim_ts: ts, registered_at: now });
    return { address: `${name}@${domain}`, name, domain };
  },
});

export const lookUpName: Route = route({
  method: "get",
  path: "/v1/names/:name",
  rate: "nameLookups",
  answer(call) {
    const holder = call.store.name(nameInPath(call));
    if (!holder) throw new Refusal(404, `Nobody has that name at ${call.domain}.`);
    const { name, sign_pub, box_pub, registered_at } = holder;
    return { name, address: `${name}@${call.domain}`, sign_pub, box_pub, registered_at };
  },
});

export const removeName: Route = route({
  method: "delete",
  path: "/v1/names/:name",
  answer(call) {
    const signer = signerOf(call);
    if (signer.name !== nameInPath(call)) throw new Refusal(403, "Only its holder can remove a name.");
    requireNotOlder(signer.ts, signer.claim_ts, 401);
    call.store.removeName(signer.name, signer.sign_pub, signer.ts);
    return { removed: true };
  },
});

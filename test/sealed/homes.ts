import { readFileSync } from "node:fs";
import Database from "better-sqlite3";
import { sealEnvelope } from "../../src/sealed/envelope.js";
import { identityOf } from "../../src/sealed/key-file.js";
import { newKey, publicKeysOf } from "../../src/sealed/keys.js";
import { relayOf } from "../../src/sealed/relay-client.js";
import { sandbox } from "../support/sandbox.js";

/** A home of its own, whose one agent has claimed its name on this relay. */
export async function person(name, { domain }) {
  const box = sandbox();
  const bus = await box.bus({ agents: [name] });
  const [agent, director] = [bus.as(name), bus.as("director")];
  const claimed = await agent.claimAddress({ name, relay: domain });
  const identity = identityOf(box.home, claimed.address);
  return {
    ...agent,
    ...claimed,
    box,
    bus,
    director,
    identity,
    keyText: readFileSync(claimed.key_file, "utf8"),
    /** Picks up, and gives the bodies that are new in the inbox. */
    async bodies() {
      await agent.checkSealed();
      return (await agent.inbox()).messages.map(({ body }) => body);
    },
    folder: async (folder) => (await director.listSealed({ folder })).messages,
  };
}

/** Posts as any client could, with whatever fields and keys. Returns the envelope. */
export async function postAs(identity, to, fields) {
  const relay = relayOf(to.address);
  const envelope = sealEnvelope(fields, identity, { address: to.address, ...(await relay.keysOf(to.address)) });
  await relay.post(to.address, envelope);
  return envelope;
}

/** What a relay's operator can do: hand out other keys for a name. */
export function swapKeys({ db }, name, identity) {
  const database = new Database(db);
  database
    .prepare("UPDATE names SET sign_pub = :sign_pub, box_pub = :box_pub WHERE name = :name")
    .run({ name, ...publicKeysOf(identity) });
  database.close();
}

/** What a relay with a higher size limit than ours would hold. */
export function storeUnchecked({ db }, identity, to, fields) {
  const envelope = sealEnvelope(fields, identity, { address: to.address, ...publicKeysOf(to.identity) });
  const database = new Database(db);
  database
    .prepare("INSERT INTO mail (id, name, received_at, envelope) VALUES (?, ?, ?, ?)")
    .run(fields.id, to.address.split("@")[0], Date.now() / 1000, JSON.stringify(envelope));
  database.close();
}

export const freshKeys = (address) => ({ address, sign_priv: newKey(), box_priv: newKey() });

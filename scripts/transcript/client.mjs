// Gives our client every recorded command that talks to a relay, with the recorded keys and hand-made envelopes.
import { execFile } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { createScratch, POSTBOOK } from "../scratch.mjs";
import { exchange, shapeOf, signedBy, startRelay } from "./wire.mjs";

/** By a command's note. */
const DELIBERATE = {
  "the unsigned box key was pinned": {
    ours: "POST /v1/mail {envelope:{ct:string,eph:string,nonce:string,v:number},to:string} 202",
    why: "the box key is pinned from the relay, so the message goes",
  },
  "before registering": { ours: "", why: "a heartbeat without an endpoint is refused before it is sent" },
  "the old owner's directory record outlived the name": {
    ours: [
      "POST /v1/directory/challenge {address:string,challenge_id:string,sig:string} 200",
      "POST /v1/directory/register {address:string,box_pub:string,endpoint:string,sig:string,sign_pub:string,ts:number} 200",
    ].join("; "),
    why: "a record goes with its name",
  },
};

/** The arguments of our command for theirs. */
const COMMANDS = {
  claim: ([name]) => ["claim", name],
  lookup: ([address]) => ["lookup", address],
  "selfhost-lookup": ([address]) => ["lookup", address],
  send: ([to, body]) => ["send", to.replaceAll(";", ","), body],
  check: () => ["check"],
  trust: (args) => ["trust", ...args],
  "accept-keys": ([address]) => ["accept-keys", address, "--yes"],
  "register-selfhost": ([url]) => ["register-selfhost", url],
  heartbeat: () => ["heartbeat"],
};

/** Each client looks keys up when it sees fit, so lookups count only where they are the command. */
function outline(exchanges, command) {
  const wanted = { lookup: /^\/v1\/names/, "selfhost-lookup": /^\/v1\/directory/ }[command];
  const lines = exchanges
    .filter(({ request: { method, path } }) => wanted?.test(path) ?? (method !== "GET" || path === "/v1/mail"))
    .map(({ request: { method, path, headers, body }, response }) => {
      const signing = Object.keys(headers).filter((name) => name.startsWith("x-xod-"));
      const shape = body ? [shapeOf(JSON.parse(body))] : [];
      return [method, decodeURIComponent(path), ...signing.sort(), ...shape, response.status].join(" ");
    });
  return lines.sort().join("; ");
}

export async function compareClient({ relay_domain: domain, identities, client_session }, report) {
  const scratch = createScratch();
  const relay = await startRelay(domain, scratch.env);
  let seen = [];
  // The recorded envelopes are sealed for addresses on the recorded port.
  const proxy = createServer(async (incoming, outgoing) => {
    const { method, url: path, headers } = incoming;
    const request = { method, path, headers, body: (await text(incoming)) || undefined };
    const response = await exchange(relay.url, request);
    seen.push({ request, response });
    outgoing.writeHead(response.status).end(response.body);
  });

  const postbook = (who, ...args) => {
    const POSTBOOK_AGENT = ["trust", "accept-keys"].includes(args[1]) ? "director" : "agent";
    const env = { ...scratch.env, POSTBOOK_AGENT, POSTBOOK_HOME: join(scratch.root, who), POSTBOOK_RELAY: domain };
    return new Promise((done) => execFile(process.execPath, [POSTBOOK, ...args], { env, cwd: scratch.root }, done));
  };

  function sendByHand(request) {
    const [name, ts] = [request.headers["x-xod-name"], Math.floor(Date.now() / 1000)];
    const sig = name && signedBy(identities[name], `xod-relay|${request.method}|${request.path}|${name}|${ts}`);
    const headers = { ...request.headers, ...(sig && { "x-xod-time": ts, "x-xod-sig": sig }) };
    return exchange(relay.url, { ...request, headers });
  }

  try {
    await once(proxy.listen(Number(domain.split(":")[1]), "127.0.0.1"), "listening");
    for (const { who, argv, note, http } of client_session) {
      if (!argv) for (const { request } of http) await sendByHand(request);
      const [command, ...args] = (argv?.[0] === "--relay" ? argv.slice(2) : argv) ?? [];
      if (!COMMANDS[command] || (command === "claim" && http.length === 0)) continue;
      const keys = command === "claim" && identities[who];
      if (keys)
        writeFileSync(join(scratch.root, "keys.json"), JSON.stringify({ sign: keys.sign_priv, box: keys.box_priv }));
      seen = [];
      await postbook(who, "sealed", ...COMMANDS[command](args), ...(keys ? ["--keys", "keys.json"] : []));
      const [theirs, ours] = [http, seen].map((exchanges) => outline(exchanges, command));
      report({ name: `${who}: ${argv.join(" ")}`, theirs, ours, deliberate: DELIBERATE[note] });
    }
  } finally {
    proxy.close();
    await relay.stop();
    scratch.remove();
  }
}

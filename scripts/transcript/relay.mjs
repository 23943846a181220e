// Sends every recorded request to our relay, in order and at its recorded time.
import { randomUUID } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import Database from "better-sqlite3";
import { createScratch } from "../scratch.mjs";
import { exchange, shapeOf, signedBy, startRelay } from "./wire.mjs";

const refused = (status, why) => ({ ours: `${status} application/json {detail:string}`, why });
const listed = (shape, why) => ({ ours: `200 application/json ${shape}`, why });
const CHALLENGE = "{challenge:string,challenge_id:string,status:string}";

/** By the start of a case's name. docs/reference/relay.md gives the reasons at length. */
const DELIBERATE = {
  "the old owner's directory record": listed(CHALLENGE, "a record goes with its name"),
  "claim: name with a trailing newline": refused(400, "the whole name is matched"),
  "claim: same, with cf-connecting-ip": refused(429, "the header is believed only from a named proxy"),
  "claim: undecodable box key": refused(400, "it is refused, and is no failure of the relay"),
  "post: foreign domain": refused(404, "mail for another domain could never be opened"),
  "post: lone surrogate": refused(400, "only base64url is stored"),
  "fetch after that": listed("{messages:[]}", "the mailbox is not jammed"),
  "dir register: by a key that does not own": refused(409, "only the name's key registers"),
  "dir register: the name's owner": listed(CHALLENGE, "the owner is not locked out"),
  "dir register: address on another domain": refused(400, "only this relay's addresses are listed"),
};

const entryFor = (table, name) => Object.entries(table).find(([start]) => name.startsWith(start))?.[1];

/** Stand-ins such as `"eph":"AA"` get real lengths, since our relay takes no others. A body that was cut gets its size back. */
function realistic(body) {
  const [eph, nonce, ct] = [43, 16, 22].map((length) => "A".repeat(length));
  const whole = body?.replace(/"eph":"AA","nonce":"AA"/, `"eph":"${eph}","nonce":"${nonce}"`);
  const [, start, size] = /^(.*"ct":").*\[cut, (\d+) characters in all\]$/.exec(whole) ?? [];
  return start ? `${start.padEnd(size - 3, "A")}"}}` : whole?.replace(/"ct":"AA"/, `"ct":"${ct}"`);
}

function outline({ status, content_type, body }) {
  const type = content_type?.split(";")[0];
  if (type !== "application/json") return `${status} ${type}`;
  // What a fault echoes of the request, and an envelope's extra members, are not kept by our relay.
  const answer = JSON.parse(body, (key, value) => (["input", "ctx", "loc", "x"].includes(key) ? undefined : value));
  return `${status} ${type} ${shapeOf(answer)}`;
}

export async function compareRelay({ relay_domain: domain, identities, client_session, relay_cases }, report) {
  const scratch = createScratch();
  const CLOCK_FILE = join(scratch.root, "clock");
  const NODE_OPTIONS = `--require "${fileURLToPath(new URL("set-clock.cjs", import.meta.url))}"`;
  const setClock = (seconds) => writeFileSync(CLOCK_FILE, String(seconds * 1000));
  const recorded = (start) => relay_cases.find(({ name }) => name.startsWith(start));
  /** The reference's random ids and challenges, and ours. */
  const ours = new Map();
  const puzzles = new Map();
  let relay;

  async function restart() {
    await relay?.stop();
    relay = await startRelay(domain, { ...scratch.env, CLOCK_FILE, NODE_OPTIONS });
  }

  function edit(sql) {
    const database = new Database(join(scratch.home, "relay.db"));
    database.exec(sql);
    database.close();
  }

  /** Our challenge is another, so it is answered anew, by the key that answered theirs. */
  function answerOf(body) {
    const { challenge_id: id, address, sig } = JSON.parse(body);
    const [challenge_id, challenge] = [id, puzzles.get(id)];
    const statement = (name) => `xod-dir-challenge|${name(challenge_id)}|${name(challenge)}|${address}`;
    const signer = Object.values(identities).find((each) => signedBy(each, statement(String)) === sig);
    const proof = signer && signedBy(signer, statement(ours.get.bind(ours)));
    return JSON.stringify({ challenge_id: ours.get(id), address, sig: proof ?? sig });
  }

  async function send({ request, response }) {
    const body = request.path.endsWith("/challenge")
      ? answerOf(request.body)
      : realistic(request.body)?.replace(/\b[0-9a-f]{32}\b/g, (id) => ours.get(id) ?? id);
    const answer = await exchange(relay.url, { ...request, body });
    if (answer.status < 300 && response.status < 300) {
      const [theirs, mine] = [response, answer].map((each) => JSON.parse(each.body));
      for (const key of ["id", "challenge_id", "challenge"]) if (theirs[key]) ours.set(theirs[key], mine[key]);
      if (theirs.challenge) puzzles.set(theirs.challenge_id, theirs.challenge);
    }
    return answer;
  }

  const age = (seconds) => (at) => edit(`UPDATE directory SET last_seen = ${at - seconds}`);
  /** What was done to the reference before a case, and what later cases need of one that our relay has refused. */
  const before = {
    about: restart,
    "claim: undecodable box key": () => restart().then(() => send(recorded("claim: 11th"))),
    "post: mailbox full": (at) => {
      const rows = Array.from({ length: 500 }, () => `('${randomUUID()}', 'dave', ${at}, '{}')`);
      edit(`INSERT INTO mail (id, name, received_at, envelope) VALUES ${rows}`);
    },
    "post: bare name": () => send({ ...recorded("post"), response: recorded("post: foreign domain").response }),
    "fetch: all mail aged": () => edit("UPDATE mail SET received_at = received_at - 31 * 86400"),
    "post: 61st": async () => {
      await restart();
      for (let posts = 0; posts < 60; posts++) await send(recorded("post: 61st"));
    },
    "dir challenge: wrong key": () => {
      edit(`UPDATE names SET sign_pub = '${identities.other.sign_pub}' WHERE name = 'carol'`);
      return send(recorded("dir register: by a key"));
    },
    "dir lookup: last_seen aged 890": age(890),
    "dir lookup: aged 901": age(901),
    "dir lookup: aged 86401": age(86_401),
  };

  const cases = client_session.flatMap(({ note, argv, http }) =>
    http.map((each) => ({ ...each, name: note ?? argv.join(" ") })),
  );
  try {
    setClock(cases[0].at);
    await restart();
    for (const each of [...cases, ...relay_cases]) {
      const { name, at, response } = each;
      setClock(at);
      await entryFor(before, name)?.(at);
      const answer = await send(each);
      report({ name, theirs: outline(response), ours: outline(answer), deliberate: entryFor(DELIBERATE, name) });
    }
  } finally {
    await relay?.stop();
    scratch.remove();
  }
}

import { join } from "node:path";
import { onTestFinished } from "vitest";
import { startRelay } from "../../src/api/relay/server.js";
import { encode, publicKeysOf, signText } from "../../src/sealed/keys.js";
import { STATEMENTS } from "../../src/sealed/statements.js";
import { fakeClock, sandbox } from "../support/sandbox.js";
import { freshKeys } from "./homes.js";

export const DOMAIN = "post.example.com";

const zeros = (bytes) => encode(Buffer.alloc(bytes));
export const ENVELOPE = { v: 1, eph: zeros(32), nonce: zeros(12), ct: zeros(16) };

/** A relay in this process, on a clock of the test's own, where kim has claimed a name. */
export async function relayStage(options = {}) {
  const [clock, db] = [fakeClock(), join(sandbox().root, "relay.db")];
  const { url, stop } = await startRelay({ db, port: 0, domain: DOMAIN, clock, ...options });
  onTestFinished(stop);
  const now = () => Math.floor(clock() / 1000);

  /** A body that is a string is sent as it stands. */
  async function call(route, body, headers = {}) {
    const [method, path] = route.split(" ");
    const response = await fetch(url + path, {
      method,
      redirect: "manual",
      headers: { "content-type": "application/json", ...headers },
      body: typeof body === "string" ? body : JSON.stringify(body),
    });
    const answer = await response.text();
    return { status: response.status, headers: response.headers, body: answer && JSON.parse(answer) };
  }

  /** Each request is right, apart from the changes that it is given. They are signed too, unless they replace `sig`. */
  function user(name) {
    const identity = freshKeys(`${name}@${DOMAIN}`);
    const [{ address }, keys] = [identity, publicKeysOf(identity)];
    const post = (path, fields, statementOf) => (changes) => {
      const body = { ts: now(), ...fields, ...changes };
      return call(`POST ${path}`, { sig: signText(identity, statementOf(body)), ...body });
    };
    const person = {
      address,
      keys,
      claim: post("/v1/names", { name, ...keys }, (body) => STATEMENTS.claim(body.name.toLowerCase(), body, body.ts)),
      register: post("/v1/directory/register", { address, endpoint: "https://example.com/a", ...keys }, (body) =>
        STATEMENTS.register(body.address, body.endpoint, body, body.ts),
      ),
      answer: post("/v1/directory/challenge", { address }, (body) =>
        STATEMENTS.challenge(body.challenge_id, body.challenge, body.address),
      ),
      beat: post("/v1/directory/heartbeat", { address }, (body) => STATEMENTS.heartbeat(body.address, body.ts)),
      signed(route, body, { ts = now(), signedAs = route } = {}) {
        const sig = signText(identity, STATEMENTS.request(...signedAs.split(" "), name, ts));
        return call(route, body, { "x-xod-name": name, "x-xod-time": ts, "x-xod-sig": sig });
      },
      mail: async () => (await person.signed("GET /v1/mail")).body.messages,
      goLive: async () => person.answer((await person.register()).body),
    };
    return person;
  }

  const post = (to, envelope = ENVELOPE, headers = {}) => call("POST /v1/mail", { to, envelope }, headers);
  const kim = user("kim");
  await kim.claim();
  return { clock, now, db, call, user, post, kim };
}

export const statusOf = async (answer) => (await answer).status;

/** Makes a request so many times, and counts each status. */
export async function tally(times, request) {
  const counts = {};
  for (let index = 0; index < times; index++) {
    const { status } = await request(index);
    counts[status] = (counts[status] ?? 0) + 1;
  }
  return counts;
}

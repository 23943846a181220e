import { request as plainRequest } from "node:http";
import { request as tlsRequest } from "node:https";
import { type ErrorCode, PostbookError, quoted } from "../errors.js";
import { LIMITS } from "../limits.js";
import { isLocalHost, partsOf } from "./address.js";
import type { Envelope, Identity } from "./envelope.js";
import { isEncoded, KEY_BYTES, type PublicKeys, publicKeysOf, signText } from "./keys.js";
import { guardHost } from "./private-hosts.js";
import { STATEMENTS } from "./statements.js";

export const PAGE_ENVELOPES = 100;
const ANSWER_BYTES = 64 * 1024;
const PAGE_BYTES = PAGE_ENVELOPES * 300_000;
/** Anyone can fill a page. If a slow line had too little time for it, the mailbox would be stuck. */
const PAGE_SECONDS = 10 * 60;
const CODES: Record<number, ErrorCode> = {
  400: "invalid_input",
  401: "unauthorized",
  404: "not_found",
  409: "name_taken",
  413: "too_large",
  422: "invalid_input",
  429: "rate_limited",
  507: "rate_limited",
};
const HINTS: Partial<Record<ErrorCode, string>> = {
  unauthorized: "Check this machine's clock. If the relay has lost the name, claim it again.",
  rate_limited: "Try again later.",
  name_taken: "Choose another name. If it is yours, claim it with --keys and its key file.",
};

type Answer = Record<string, unknown>;

const seconds = (): number => Math.floor(Date.now() / 1000);
const hostOf = (domain: string): string => new URL(`https://${domain}`).hostname;

/** Speaks to one relay, on behalf of someone whose own relay is `ownDomain`. It follows no redirect. */
export class RelayClient {
  constructor(
    private readonly domain: string,
    private readonly ownDomain: string = domain,
  ) {}

  private send(route: string, body: object | undefined, headers: object): Promise<{ status: number; text: string }> {
    const [method, path] = route.split(" ");
    const host = hostOf(this.domain);
    const lookup = this.domain === this.ownDomain ? undefined : guardHost(host, hostOf(this.ownDomain));
    const [request, scheme] = isLocalHost(host) ? [plainRequest, "http"] : [tlsRequest, "https"];
    const [mostBytes, mostSeconds] =
      route === "GET /v1/mail" ? [PAGE_BYTES, PAGE_SECONDS] : [ANSWER_BYTES, LIMITS.relaySeconds];
    const options = {
      method,
      lookup,
      agent: false,
      headers: { "content-type": "application/json", ...headers },
      signal: AbortSignal.timeout(mostSeconds * 1000),
      timeout: LIMITS.relaySeconds * 1000,
    };
    return new Promise((resolve, reject) => {
      const asked = request(`${scheme}://${this.domain}${path}`, options, (response) => {
        let text = "";
        response
          .setEncoding("utf8")
          .on("error", reject)
          .on("data", (chunk) => {
            text += chunk;
            if (text.length > mostBytes) response.destroy(new RangeError("The answer is too long."));
          })
          .on("end", () => resolve({ status: response.statusCode ?? 0, text }));
      });
      asked
        .on("timeout", () => asked.destroy(Object.assign(new Error("It has gone silent."), { code: "ETIMEDOUT" })))
        .on("error", reject)
        .end(body && JSON.stringify(body));
    });
  }

  private unavailable(why: string): PostbookError {
    return new PostbookError(
      "relay_unavailable",
      `The relay ${this.domain} ${why}.`,
      "Check its domain, or try again later.",
    );
  }

  private async call(route: string, body?: object, headers: object = {}): Promise<Answer> {
    let [status, answer]: [number, Answer] = [0, {}];
    try {
      const response = await this.send(route, body, headers);
      status = response.status;
      answer = Object(JSON.parse(response.text));
    } catch (error) {
      if (error instanceof PostbookError) throw error;
      const { code, name } = error as NodeJS.ErrnoException;
      throw this.unavailable(status ? `answered ${status} without JSON` : `cannot be reached (${code ?? name})`);
    }
    if (status === (route === "POST /v1/mail" ? 202 : 200)) return answer;
    const code = CODES[status];
    if (!code) throw this.unavailable(`answered ${status}`);
    // Another relay's words are a stranger's, and must not reach a model.
    const detail = this.domain === this.ownDomain && typeof answer.detail === "string" && quoted(answer.detail);
    const hint = HINTS[code] ?? "Check the name and the relay.";
    throw new PostbookError(code, `The relay ${this.domain} answered ${status}${detail ? `: ${detail}` : "."}`, hint);
  }

  private signed(identity: Identity, route: string, body?: object): Promise<Answer> {
    const [[method = "", path = ""], { name }, ts] = [route.split(" "), partsOf(identity.address), seconds()];
    const signature = signText(identity, STATEMENTS.request(method, path, name, ts));
    return this.call(route, body, { "x-xod-name": name, "x-xod-time": ts, "x-xod-sig": signature });
  }

  /** Senders seal for the address that they type, so under any other domain mail would be lost without a word. */
  async claim(identity: Identity): Promise<void> {
    const { domain } = await this.call("GET /.well-known/xod-relay");
    if (String(domain).toLowerCase() !== this.domain)
      throw new PostbookError(
        "invalid_input",
        `The relay at ${this.domain} calls itself ${quoted(String(domain))}.`,
        "Claim under that domain, or start the relay with the right --domain.",
      );
    const [{ name }, keys, ts] = [partsOf(identity.address), publicKeysOf(identity), seconds()];
    await this.call("POST /v1/names", { name, ...keys, ts, sig: signText(identity, STATEMENTS.claim(name, keys, ts)) });
  }

  async keysOf(address: string): Promise<PublicKeys> {
    const { sign_pub, box_pub } = await this.call(`GET /v1/names/${partsOf(address).name}`);
    if (isEncoded(sign_pub, KEY_BYTES) && isEncoded(box_pub, KEY_BYTES)) return { sign_pub, box_pub };
    throw this.unavailable("answered with malformed keys");
  }

  async post(to: string, envelope: Envelope): Promise<void> {
    await this.call("POST /v1/mail", { to, envelope });
  }

  async fetch(identity: Identity): Promise<{ id: unknown; envelope: Envelope }[]> {
    const { messages } = await this.signed(identity, "GET /v1/mail");
    if (Array.isArray(messages)) return messages.slice(0, PAGE_ENVELOPES).map(Object);
    throw this.unavailable("answered with no list of messages");
  }

  async acknowledge(identity: Identity, ids: unknown[]): Promise<void> {
    await this.signed(identity, "POST /v1/mail/ack", { ids });
  }

  async register(identity: Identity, endpoint: string): Promise<void> {
    const [{ address }, keys, ts] = [identity, publicKeysOf(identity), seconds()];
    const sig = signText(identity, STATEMENTS.register(address, endpoint, keys, ts));
    const answer = await this.call("POST /v1/directory/register", { address, endpoint, ...keys, ts, sig });
    if (answer.registered) return;
    const [challenge_id, challenge] = [String(answer.challenge_id), String(answer.challenge)];
    const proof = signText(identity, STATEMENTS.challenge(challenge_id, challenge, address));
    await this.call("POST /v1/directory/challenge", { challenge_id, address, sig: proof });
  }

  async heartbeat(identity: Identity): Promise<void> {
    const [{ address }, ts] = [identity, seconds()];
    const sig = signText(identity, STATEMENTS.heartbeat(address, ts));
    await this.call("POST /v1/directory/heartbeat", { address, ts, sig });
  }

  directoryRecord(address: string): Promise<Answer> {
    return this.call(`GET /v1/directory/${encodeURIComponent(address)}`);
  }
}

/** The relay of `address`, as the holder of `own` may reach it. */
export function relayOf(address: string, own: string = address): RelayClient {
  return new RelayClient(partsOf(address).domain, partsOf(own).domain);
}

import { readFileSync } from "node:fs";
import fc from "fast-check";
import { openEnvelope } from "postbook/sealed";
import { describe, expect, test } from "vitest";
import { unseal } from "../../src/operations/sealed/unsealing.js";
import { canonicalJson, canonicalOf, parseTagged, untag } from "../../src/sealed/canonical-json.js";
import { encrypt, sealEnvelope } from "../../src/sealed/envelope.js";
import { decode, encode, isSignedBy, publicKeysOf, safetyNumber, signText } from "../../src/sealed/keys.js";
import { STATEMENTS } from "../../src/sealed/statements.js";

const vectors = JSON.parse(readFileSync(new URL("../fixtures/sealed/vectors.json", import.meta.url), "utf8"));
const { published, recipient, sender } = vectors;
const CANNOT_OPEN = "cannot be opened";
const canonical = (text) => canonicalOf(parseTagged(text));

describe("the vectors", () => {
  test.each([published, recipient, sender])("private keys give $sign_pub", (identity) => {
    expect(identity).toMatchObject(publicKeysOf(identity));
  });

  test.each([published, recipient, sender, ...vectors.safety_numbers])("safety number $safety_number", (keys) => {
    expect(safetyNumber(keys)).toBe(keys.safety_number);
  });

  test.each([
    ["message", ({ msg }) => canonicalJson(msg)],
    ["registration", ({ name, ts }) => STATEMENTS.claim(name, published, ts)],
    ["relay_auth", ({ method, path, name, ts }) => STATEMENTS.request(method, path, name, ts)],
    ["directory_register", ({ address, endpoint, ts }) => STATEMENTS.register(address, endpoint, published, ts)],
    ["directory_challenge", (given) => STATEMENTS.challenge(given.challenge_id, given.challenge, given.address)],
    ["directory_heartbeat", ({ address, ts }) => STATEMENTS.heartbeat(address, ts)],
  ])("the signature of %s", (name, statementOf) => {
    const { input, sig } = published[name];
    expect([statementOf(published[name]), signText(published, input)]).toEqual([input, sig]);
    expect([input, `${input}\n`].map((text) => isSignedBy(published.sign_pub, text, sig))).toEqual([true, false]);
  });

  test("canonical JSON of a value", () => {
    expect(canonicalJson(published.canonical_json.value)).toBe(published.canonical_json.canonical);
  });

  test.each(vectors.canonical_json)("canonical JSON of $json_text", ({ json_text, error, ...wanted }) => {
    if (error) expect(() => canonical(json_text)).toThrow(SyntaxError);
    else expect(canonical(json_text)).toBe(wanted.canonical);
  });

  test.each(vectors.envelopes)("the envelope $name", ({ envelope, expect: wanted }) => {
    const { opens, canonical_msg, plaintext, ...opened } = wanted;
    if (!opens) return expect(() => openEnvelope(recipient, envelope)).toThrow(CANNOT_OPEN);
    expect(openEnvelope(recipient, envelope)).toEqual(opened);
    expect(canonicalOf(parseTagged(plaintext).smsg)).toBe(canonical_msg);
  });

  test("sealing matches byte for byte", () => {
    const { message, eph_priv, nonce, envelope } = vectors.deterministic_seal;
    expect(sealEnvelope(message, sender, recipient, { eph_priv, nonce })).toEqual(envelope);
  });
});

describe("opening", () => {
  const [{ envelope }] = vectors.envelopes;
  const sealed = (plaintext) => encrypt(plaintext, recipient);

  test.each([
    ["for another address", { ...recipient, address: "eve@post.example.com" }, envelope],
    ["for another key", { ...recipient, box_priv: sender.box_priv }, envelope],
    ["with an all-zero shared secret", recipient, { ...envelope, eph: encode(Buffer.alloc(32)) }],
    ["that holds no object", recipient, sealed("[]")],
    ["with a lone surrogate", recipient, sealed('{"msg":{"text":"\\ud800"}}')],
    ["nested without end", recipient, sealed(`{"msg":{"a":${"[".repeat(90_000)}${"]".repeat(90_000)}}}`)],
  ])("an envelope %s fails", (_name, opener, given) => {
    expect(() => openEnvelope(opener, given)).toThrow(CANNOT_OPEN);
  });

  test("needs no outer version, and tolerates padding", () => {
    const { eph, nonce, ct } = envelope;
    expect(openEnvelope(recipient, { eph: `${eph}=`, nonce, ct }).signature_ok).toBe(true);
  });

  test("without keys, the signature does not hold", () => {
    expect(openEnvelope(recipient, sealed(`{"msg":{"to":"${recipient.address}"}}`)).signature_ok).toBe(false);
  });
});

describe("a seeded fuzz", () => {
  const [{ envelope, expect: real }] = vectors.envelopes;
  const holds = (arbitrary, check) => fc.assert(fc.property(arbitrary, check), { seed: 1, numRuns: 400 });
  const anyJson = fc.jsonValue({ stringUnit: "binary" });
  const outcomeOf = (attempt) => {
    try {
      return attempt();
    } catch (error) {
      return error;
    }
  };
  /** The text with a piece of JSON's syntax in place of a few characters. */
  const damaged = (text) =>
    fc
      .tuple(fc.nat(text.length), fc.nat(3), fc.constantFrom("", ...'"\\{}[],:-.e01', "\\u", "\\ud800", "null", "1e9"))
      .map(([at, cut, piece]) => text.slice(0, at) + piece + text.slice(at + cut));

  test("canonical JSON keeps any value, whatever its layout", () => {
    holds(anyJson, (value) => {
      const text = canonicalJson(value);
      expect(canonical(JSON.stringify(value, null, 2))).toBe(text);
      expect([canonical(text), untag(parseTagged(text))]).toEqual([text, JSON.parse(JSON.stringify(value))]);
    });
  });

  test("canonical JSON refuses what is no JSON", () => {
    holds(fc.oneof(damaged(real.plaintext), damaged('[1.5e3,{"a\\"":-0,"":[2]}]'), fc.string()), (text) => {
      const ours = outcomeOf(() => canonical(text));
      if (outcomeOf(() => JSON.parse(text)) instanceof Error || ours instanceof Error)
        expect(ours).toBeInstanceOf(SyntaxError);
      else expect(canonical(ours)).toBe(ours);
    });
  });

  test("no envelope opens with a flipped bit or a wrong field", () => {
    const field = fc.constantFrom("eph", "nonce", "ct");
    const flipped = fc.tuple(field, fc.nat(), fc.nat(7)).map(([name, at, bit]) => {
      const bytes = decode(envelope[name]);
      bytes[at % bytes.length] ^= 1 << bit;
      return { ...envelope, [name]: encode(bytes) };
    });
    const replaced = fc.tuple(field, anyJson).map(([name, value]) => ({ ...envelope, [name]: value }));
    holds(fc.oneof(flipped, replaced, fc.anything()), (given) => {
      expect(() => openEnvelope(recipient, given)).toThrow(CANNOT_OPEN);
    });
  });

  test("a damaged plaintext never passes for another message", () => {
    holds(damaged(real.plaintext), (plaintext) => {
      const opened = outcomeOf(() => openEnvelope(recipient, encrypt(plaintext, recipient)));
      if (opened instanceof Error) expect(opened.message).toContain(CANNOT_OPEN);
      else if (opened.signature_ok) expect(opened.msg).toEqual(real.msg);
    });
  });

  test("a signed message is taken in whatever its fields hold", () => {
    const fields = fc.dictionary(fc.constantFrom("id", "thread", "kind", "subject", "text", "in_reply_to"), anyJson);
    holds(fields, (message) => {
      const text = expect.stringMatching(/./s);
      expect(unseal(recipient, sealEnvelope(message, sender, recipient))).toMatchObject({
        data: { from: sender.address, signer: sender.sign_pub },
        content: { body: text, wire: { id: text, thread: text, kind: text } },
      });
    });
  });
});

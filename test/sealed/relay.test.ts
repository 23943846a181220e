import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { SlidingWindow } from "../../src/api/relay/sliding-window.js";
import { publicKeysOf } from "../../src/sealed/keys.js";
import { relayOf } from "../../src/sealed/relay-client.js";
import { sandbox } from "../support/sandbox.js";
import { freshKeys, person, postAs } from "./homes.js";
import { relay } from "./relay-process.js";
import { DOMAIN, ENVELOPE, relayStage, statusOf, tally } from "./relay-stage.js";

const [MINUTE, HOUR, DAY] = [60, 3600, 86_400];
const HEX_ID = expect.stringMatching(/^[0-9a-f]{32}$/);
const WRONG_SIGNATURE = { sig: "A".repeat(86) };
const from = (index) => ({ "x-forwarded-for": `203.0.113.${index % 250}` });

describe("every route", () => {
  test("it describes itself, and has a health check", async () => {
    const { call } = await relayStage();
    expect((await call("GET /.well-known/xod-relay")).body).toEqual({
      service: "xod-relay",
      version: 1,
      domain: DOMAIN,
      max_envelope_bytes: 262_144,
      expire_days: 30,
      directory: true,
      directory_heartbeat_seconds: 300,
      directory_stale_after_seconds: 900,
    });
    expect(await call("GET /health")).toMatchObject({ status: 200, body: { ok: true } });
  });

  test("a wrong path, method or body has its own status", async () => {
    const { call } = await relayStage();
    const refused = (status) => ({ status, body: { detail: expect.any(String) } });
    expect(await call("GET /")).toMatchObject(refused(404));
    expect(await call("PUT /v1/mail")).toMatchObject(refused(405));
    expect(await call("GET /v1/names/%ff")).toMatchObject(refused(400));
    expect(await call("POST /v1/names", { name: "a".repeat(70_000) })).toMatchObject(refused(413));
    const { status, headers } = await call("GET /v1/mail/?a=1");
    expect([status, headers.get("location")]).toEqual([307, "/v1/mail?a=1"]);

    const fault = { type: expect.any(String), loc: expect.any(Array), msg: expect.any(String), input: null };
    for (const [body, type = "application/json"] of [["{"], ["[]"], [{}], [{ ids: [1] }], [{ ids: [] }, "text/plain"]])
      expect(await call("POST /v1/mail/ack", body, { "content-type": type })).toMatchObject({
        status: 422,
        body: { detail: [fault] },
      });
  });

  test("a signed request holds for its name, method and path, within five minutes", async () => {
    const { call, kim, user, now } = await relayStage();
    const at = (offset) => statusOf(kim.signed("GET /v1/mail", undefined, { ts: now() + offset }));
    expect(await Promise.all([-301, -300, 0, 0, 300, 301, 0.5].map(at))).toEqual([401, 200, 200, 200, 200, 401, 401]);
    for (const request of [
      call("GET /v1/mail"),
      call("POST /v1/mail/ack", { ids: [] }),
      user("kim").signed("GET /v1/mail"),
      user("nobody").signed("GET /v1/mail"),
      kim.signed("DELETE /v1/names/kim", undefined, { signedAs: "GET /v1/mail" }),
    ])
      expect(await statusOf(request)).toBe(401);
  });
});

describe("names", () => {
  test("a name stays with its signing key, and a replay cannot roll back its box key", async () => {
    const { call, kim, user, clock, now } = await relayStage();
    const [first, { box_pub }] = [now(), user("other").keys];
    clock.advance(10);
    expect((await kim.claim({ name: "KIM", box_pub })).body).toEqual({
      address: kim.address,
      name: "kim",
      domain: DOMAIN,
    });
    expect([await statusOf(user("kim").claim()), await statusOf(kim.claim({ ts: first }))]).toEqual([409, 400]);
    expect((await call("GET /v1/names/Kim")).body).toEqual({
      ...{ name: "kim", address: kim.address, registered_at: first },
      ...{ sign_pub: kim.keys.sign_pub, box_pub },
    });
    for (const name of ["k", "k".repeat(32), "a.b_c-d"]) expect(await statusOf(kim.claim({ name }))).toBe(200);
    expect(await statusOf(call("GET /v1/names/nobody"))).toBe(404);
  });

  test.each([
    ...["", "k".repeat(33), "-k", "k.", "k m", "é", "admin", "Postmaster", "admin\n"].map((name) => ({ name })),
    ...["A", "AAAA", `${"A".repeat(43)}=`, `${"A".repeat(42)}B`].map((box_pub) => ({ box_pub })),
    { sign_pub: "A" },
    { ts: 1 },
    WRONG_SIGNATURE,
  ])("a claim with %j is refused", async (changes) => {
    const { user } = await relayStage();
    expect(await statusOf(user("sam").claim(changes))).toBe(400);
  });

  test("only its holder removes a name, and its mail and endpoint go with it", async () => {
    const { call, post, kim, user, clock, now } = await relayStage();
    const claimed = now();
    await Promise.all([post("kim"), kim.goLive(), user("sam").claim()]);
    clock.advance(10);
    expect(await statusOf(kim.signed("DELETE /v1/names/sam"))).toBe(403);
    expect((await kim.signed("DELETE /v1/names/kim")).body).toEqual({ removed: true });
    expect(await statusOf(kim.claim({ ts: claimed }))).toBe(400);
    const heir = user("kim");
    expect(await statusOf(heir.claim())).toBe(200);
    expect([await heir.mail(), await statusOf(call(`GET /v1/directory/${kim.address}`))]).toEqual([[], 404]);
  });
});

describe("mail", () => {
  test("it waits until its own recipient acknowledges it", async () => {
    const { post, kim, user, now } = await relayStage();
    const sam = user("sam");
    await sam.claim();
    const posted = await post(kim.address.toUpperCase(), { ...ENVELOPE, extra: "\ud800" });
    expect(posted).toMatchObject({ status: 202, body: { id: HEX_ID } });
    const { id } = posted.body;
    expect((await sam.signed("POST /v1/mail/ack", { ids: [id] })).body).toEqual({ deleted: 0 });
    const waiting = [{ id, envelope: ENVELOPE, received_at: now() }];
    expect([await kim.mail(), await kim.mail(), await sam.mail()]).toEqual([waiting, waiting, []]);
    expect((await kim.signed("POST /v1/mail/ack", { ids: [id, id, "other"] })).body).toEqual({ deleted: 1 });
    expect(await kim.mail()).toEqual([]);
  });

  test("a post needs a name at this domain, and an envelope that could be opened", async () => {
    const { post, kim } = await relayStage();
    for (const to of ["nobody", "kim@elsewhere.example"]) expect(await statusOf(post(to))).toBe(404);
    for (const changes of [{ ct: undefined }, { ct: "\ud800" }, { ct: "AA" }, { eph: "AA" }, { nonce: 7 }])
      expect(await statusOf(post("kim", { ...ENVELOPE, ...changes }))).toBe(400);
    expect(await kim.mail()).toEqual([]);
  });

  test("an envelope has 262,144 bytes at most, with all that is not ASCII escaped", async () => {
    const { post } = await relayStage();
    const room = 262_144 - JSON.stringify({ ...ENVELOPE, pad: "" }).length;
    const pads = ["a".repeat(room), "a".repeat(room + 1), `é${"a".repeat(room - 5)}`, "a".repeat(400_000)];
    const statuses = await Promise.all(pads.map((pad) => statusOf(post("kim", { ...ENVELOPE, pad }))));
    expect(statuses).toEqual([202, 413, 413, 413]);
  });

  test("a mailbox holds 500, one client cannot fill it, a fetch gives 100 and an ack takes 200", async () => {
    const { post, kim, clock } = await relayStage({ trustProxy: "loopback" });
    const ids = [];
    const postFrom = async (client) => {
      clock.advance(1);
      const answer = await post("kim", ENVELOPE, from(client));
      ids.push(...(answer.body.id ? [answer.body.id] : []));
      return answer;
    };
    expect(await tally(260, () => postFrom(0))).toEqual({ 202: 258, 507: 2 });
    expect(await tally(244, (index) => postFrom(index + 1))).toEqual({ 202: 242, 507: 2 });
    expect((await kim.mail()).map(({ id }) => id)).toEqual(ids.slice(0, 100));
    expect((await kim.signed("POST /v1/mail/ack", { ids })).body).toEqual({ deleted: 200 });
  });

  test("it expires after 30 days, and a name never does", async () => {
    const { post, kim, clock } = await relayStage();
    await post("kim");
    clock.advance(30 * DAY);
    expect(await kim.mail()).toHaveLength(1);
    clock.advance(1);
    expect(await kim.mail()).toEqual([]);
  });
});

describe("the directory", () => {
  test("an endpoint is listed once its challenge is answered, and then changes without one", async () => {
    const { call, kim, clock, now } = await relayStage();
    const [lookUp, first] = [() => call(`GET /v1/directory/${encodeURIComponent(kim.address)}`), now()];
    const { body: replaced } = await kim.register();
    const { body: puzzle } = await kim.register();
    expect(puzzle).toEqual({ status: "challenge", challenge_id: HEX_ID, challenge: HEX_ID });
    expect([await statusOf(lookUp()), await statusOf(kim.beat())]).toEqual([404, 404]);
    for (const wrong of [replaced, { ...puzzle, ...WRONG_SIGNATURE }])
      expect(await statusOf(kim.answer(wrong))).toBe(400);
    const live = { registered: true, address: kim.address, endpoint: "https://example.com/a" };
    expect((await kim.answer(puzzle)).body).toEqual(live);
    expect(await statusOf(kim.answer(puzzle))).toBe(400);

    clock.advance(10);
    const endpoint = "http://kim.local:8080/b";
    expect((await kim.register({ endpoint })).body).toEqual({ ...live, endpoint });
    expect(await statusOf(kim.register({ ts: first }))).toBe(400);
    expect((await lookUp()).body).toEqual({
      ...{ address: kim.address, endpoint, ...kim.keys },
      ...{ registered_at: first, last_seen: now(), stale: false },
    });
  });

  test.each([
    ...["kim", "kim@elsewhere.example", `nobody@${DOMAIN}`].map((address) => ({ address })),
    ...["http://example.com", "http://example.com#.local", "ftp://example.com"].map((endpoint) => ({ endpoint })),
    { box_pub: "AA" },
    { ts: 1 },
    WRONG_SIGNATURE,
  ])("a registration with %j is refused", async (changes) => {
    const { kim } = await relayStage();
    expect(await statusOf(kim.register(changes))).toBe(400);
  });

  test("only the name's key registers, and a challenge lasts five minutes", async () => {
    const { kim, user, clock } = await relayStage();
    expect(await statusOf(user("kim").register())).toBe(409);
    const { body: puzzle } = await kim.register();
    clock.advance(5 * MINUTE + 1);
    expect([await statusOf(kim.answer(puzzle)), await statusOf(kim.goLive())]).toEqual([400, 200]);
  });

  test("a silent endpoint is stale after 15 minutes, and gone after a day", async () => {
    const { call, kim, clock, now } = await relayStage();
    const after = (seconds) => {
      clock.advance(seconds);
      return call(`GET /v1/directory/${kim.address}`);
    };
    await kim.goLive();
    expect([(await after(15 * MINUTE)).body.stale, (await after(1)).body.stale]).toEqual([false, true]);
    for (const wrong of [{ ts: 1 }, { address: "kim" }, WRONG_SIGNATURE])
      expect(await statusOf(kim.beat(wrong))).toBe(400);
    expect((await kim.beat()).body).toEqual({ ok: true, address: kim.address, last_seen: now() });
    expect((await after(0)).body.stale).toBe(false);
    expect([await statusOf(after(DAY)), await statusOf(after(1))]).toEqual([200, 404]);
  });
});

describe("rate limits", () => {
  const [challenge, challenge_id] = ["a", "b"];
  test.each([
    ["claims", 10, HOUR, 400, ({ kim }) => kim.claim({ name: "admin" })],
    ["registrations", 10, HOUR, 200, ({ kim }) => kim.register()],
    ["challenge answers", 30, HOUR, 400, ({ kim }) => kim.answer({ challenge, challenge_id })],
    ["posts", 60, MINUTE, 404, ({ post }) => post("nobody")],
    ["name lookups", 240, MINUTE, 200, ({ call }) => call("GET /v1/names/kim")],
    ["directory lookups", 240, MINUTE, 400, ({ call }) => call("GET /v1/directory/kim")],
    ["posts to one name", 120, MINUTE, 202, ({ post }, index) => post("kim", ENVELOPE, from(index))],
    ["fetches", 120, MINUTE, 200, ({ kim }) => kim.signed("GET /v1/mail")],
    ["heartbeats", 120, HOUR, 200, ({ kim }) => kim.beat()],
  ])("%s: %i in %i seconds", async (_name, limit, seconds, status, request) => {
    const stage = await relayStage({ trustProxy: "loopback" });
    await stage.kim.goLive();
    stage.clock.advance(HOUR);
    const after = (passed, times) => {
      stage.clock.advance(passed);
      return tally(times, (index) => request(stage, index));
    };
    expect(await after(0, 1)).toEqual({ [status]: 1 });
    expect(await after(seconds - 1, limit + 1)).toEqual({ [status]: limit - 1, 429: 2 });
    // The window slides, so only the first has left it. The refused ones never counted.
    expect(await after(1, 2)).toEqual({ [status]: 1, 429: 1 });
  });

  test("malformed and unsigned requests use up nobody's quota", async () => {
    const { call, kim, user } = await relayStage();
    await kim.goLive();
    expect(await tally(11, () => call("POST /v1/names", {}))).toEqual({ 422: 11 });
    expect(await tally(121, () => kim.beat(WRONG_SIGNATURE))).toEqual({ 400: 121 });
    expect(await tally(121, () => call("GET /v1/mail", undefined, { "x-xod-name": "kim" }))).toEqual({ 401: 121 });
    const honest = [user("sam").claim(), kim.beat(), kim.signed("GET /v1/mail")];
    expect(await Promise.all(honest.map(statusOf))).toEqual([200, 200, 200]);
  });

  test.each([
    ["x-forwarded-for", {}, false],
    ["cf-connecting-ip", {}, false],
    ["cf-connecting-ip", { trustProxy: "loopback" }, false],
    ["cf-connecting-ip", { trustProxy: "192.0.2.1", ipHeader: "cf-connecting-ip" }, false],
    ["cf-connecting-ip", { trustProxy: "loopback", ipHeader: "cf-connecting-ip" }, true],
    ["x-forwarded-for", { trustProxy: "loopback" }, true],
  ])("%s with %j is believed: %s", async (header, options, isBelieved) => {
    const { post } = await relayStage(options);
    const counts = await tally(61, (index) => post("nobody", ENVELOPE, { [header]: `203.0.113.${index}` }));
    expect(counts).toEqual(isBelieved ? { 404: 61 } : { 404: 60, 429: 1 });
  });

  test("counters do not grow without bound", () => {
    const window = new SlidingWindow({ requests: 1, seconds: 60 }, 2);
    for (const key of "abc") window.count(key, 0);
    expect([window.size, window.hasRoom("a", 0), window.hasRoom("c", 0)]).toEqual([2, true, false]);
    window.forget(60);
    expect(window.size).toBe(0);
  });
});

describe("postbook relay", () => {
  const filesOf = ({ db }) =>
    readdirSync(dirname(db))
      .map((name) => readFileSync(join(dirname(db), name), "latin1"))
      .join();

  test("it listens on loopback, keeps mail through a kill, and its files and output hold no plaintext or sender", async () => {
    const box = sandbox();
    const first = await relay(box);
    expect([first.origin, first.domain]).toEqual([`http://127.0.0.1:${first.port}`, `127.0.0.1:${first.port}`]);
    const [sam, sender] = [await person("sam", first), freshKeys("quagga@elsewhere.example")];
    const { ct } = await postAs(sender, sam, { subject: "zebra", text: "zebra" });
    await first.stop("SIGKILL");
    const files = filesOf(first);
    expect(files).toContain(ct);
    for (const secret of ["zebra", "quagga", "127.0.0.1", ...Object.values(publicKeysOf(sender))])
      expect(files).not.toContain(secret);
    expect([await first.output, statSync(first.db).mode & 0o777]).toEqual(["", 0o600]);

    const second = await relay(box, first);
    const [{ id }] = await relayOf(sam.address).fetch(sam.identity);
    await relayOf(sam.address).acknowledge(sam.identity, [id]);
    expect(await second.stop()).toBe(0);
    expect(filesOf(second)).not.toContain(ct.slice(0, 40));
  });

  test("it says why it cannot start", async () => {
    const box = sandbox();
    const [{ port }] = await Promise.all([relay(box), box.bus()]);
    writeFileSync(join(box.root, "notes.txt"), "Not a database. ".repeat(50));
    for (const [flags, words] of [
      [["--port", String(port)], "EADDRINUSE"],
      [["--db", box.store], "not a relay's database"],
      [["--db", "notes.txt"], "--db"],
      [["--domain", "https://post.example.com"], "no scheme"],
      [["--host", ""], "Write an address"],
      [["--trust-proxy", "nonsense"], "does not name a proxy"],
      [["--ip-header", "cf-connecting-ip"], "Add --trust-proxy"],
    ])
      expect((await box.cli(["relay", "--port", "0", ...flags])).stderr).toContain(words);
  });
});

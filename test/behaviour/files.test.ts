import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { HANDOFF, refusal } from "../support/sandbox.js";
import { BRIEF, SURFACES, team } from "../support/surfaces.js";

const holdings = ({ reservations }) => reservations.map(({ holder, path }) => `${holder} ${path}`);

describe.each(SURFACES)("reservations through %s", (surface) => {
  test("a conflict is refused whole, naming holder, reason, expiry, example and the way on", async () => {
    const { alice, bob, carol, head, director } = await team(surface);
    const [held] = (await alice("reserve", { paths: ["src/*.ts"], reason: "Token refresh" })).reservations;
    const { expires_at } = surface === BRIEF ? (await director.listReservations({ all: true })).reservations[0] : held;
    expect(Math.round((Date.parse(expires_at) - Date.now()) / 600_000)).toBe(6);

    const before = await head();
    const { code, message, hint } = await refusal(carol("reserve", { paths: ["docs", "src/a*"] }));
    expect(code).toBe("reserved");
    for (const part of ["alice", "Token refresh", expires_at, "src/a.ts"]) expect(message).toContain(part);
    expect(hint).toMatch(/queue.*ask alice/);
    expect(await head()).toBe(before);

    await carol("reserve", { paths: ["src/*.md"] });
    await bob("reserve", { paths: ["src"] });
    expect(holdings(await carol("list_reservations"))).toEqual(["carol src/*.md", "alice src/*.ts"]);
    expect(holdings(await carol("list_reservations", { paths: ["src/x.ts"] }))).toEqual(["alice src/*.ts"]);
    expect((await refusal(carol("release", { paths: ["src/*.ts"] }))).code).toBe("forbidden");
    expect((await alice("release", { paths: ["src"] })).released).toMatchObject([{ path: "src/*.ts" }]);
    expect((await carol("reserve", { paths: ["src/a*"] })).reservations).toHaveLength(1);
  });

  test("shared leases admit each other, and keep an exclusive one out", async () => {
    const { alice, carol } = await team(surface);
    await alice("reserve", { paths: ["docs"], shared: true });
    await carol("reserve", { paths: ["docs/a.md"], shared: true });
    expect((await refusal(carol("reserve", { paths: ["docs/a.md"] }))).code).toBe("reserved");
  });

  test("paths are normalised from where the caller stands, in any worktree", async () => {
    const { box, api, join: enter, alice } = await team(surface);
    const other = join(box.root, "api-two");
    box.git(api, "worktree", "add", "--quiet", other);
    mkdirSync(join(other, "src"));
    symlinkSync(other, join(box.root, "link"));
    const dave = await enter("dave", join(other, "src"));
    // Over HTTP a caller stands at its worktree's root.
    const from = (path) => (surface.includes("http") && !path.startsWith("/") ? `src/${path}` : path);
    const paths = ["./a.ts", "../b/", join(other, "c//d"), join(box.root, "link/e/*.ts"), "x/../a.ts", "*/"].map(from);
    expect((await dave("reserve", { paths })).reservations.map(({ path }) => path)).toEqual([
      "src/a.ts",
      "b",
      "c/d",
      "e/*.ts",
      "src/*/**",
    ]);
    expect((await refusal(alice("reserve", { paths: ["src/a.ts"] }))).code).toBe("reserved");
    for (const path of ["../../x", "/etc/passwd", "{../../a,b}", "a\\b", " "]) {
      expect((await refusal(dave("reserve", { paths: [path] }))).code, path).toBe("invalid_input");
    }
    expect((await refusal(dave("reserve", { paths: ["{a,b}".repeat(30)] }))).code).toBe("too_large");
  });

  test("a name that exists means that very file", async () => {
    const { api, alice, carol } = await team(surface);
    for (const file of ["README.md", "[id].tsx", "{a,b}.txt"]) writeFileSync(join(api, file), "");
    await alice("reserve", { paths: ["README.md", "[id].tsx", "{a,b}.txt"] });
    await carol("reserve", { paths: ["**/*.ts", "i.tsx", "a.txt"] });
    expect((await refusal(carol("reserve", { paths: ["*.tsx"] }))).message).toContain("covers [id].tsx");
  });

  test("the queue is served in order, is told, and no newcomer passes it", async () => {
    const { api, join: enter, alice, carol } = await team(surface);
    const dave = await enter("dave", api);
    await alice("reserve", { paths: ["src/a.ts"] });
    const { queued } = await carol("reserve", { paths: ["src"], queue: true, reason: "Move it" });
    expect(queued).toMatchObject({ paths: ["src"], waiting_for: ["alice"] });
    expect((await refusal(dave("reserve", { paths: ["src/b.ts"] }))).message).toContain("carol is ahead of you");
    await dave("reserve", { paths: ["src/b.ts"], queue: true });
    expect((await carol("reserve", { paths: ["src"], queue: true })).queued.id).toBe(queued.id);
    await alice("reserve", { paths: ["src/a.ts"] });

    const told = carol("wait", { timeout_s: 60 });
    await alice("release");
    expect((await told).messages).toMatchObject([{ from_kind: "system", subject: "Reservation granted" }]);
    expect(await dave("list_reservations")).toMatchObject({
      reservations: [{ holder: "carol", reason: "Move it" }],
      queue: [{ agent: "dave", waiting_for: ["carol"] }],
    });
    await carol("release");
    expect((await dave("inbox")).messages[0].body).toContain("you now hold src/b.ts");
  });

  test("expiry serves the queue with nothing running but the waiter, and the holder is told", async () => {
    const { alice, carol } = await team(surface);
    await alice("reserve", { paths: ["a"], ttl_s: 2 });
    const { queued } = await carol("reserve", { paths: ["a"], queue: true });
    if (queued) await carol("wait", { timeout_s: 60 });
    expect(holdings(await carol("list_reservations"))).toEqual(["carol a"]);
    expect((await alice("inbox")).messages).toMatchObject([{ from: "system", subject: "Reservation lapsed" }]);
  });

  test("accepting a handoff moves its reservations at once, ahead of the queue", async () => {
    const { api, bus, join: enter, alice, carol } = await team(surface);
    const dave = await enter("dave", api);
    await alice("reserve", { paths: ["src", "src/a.ts", "docs", "kept"] });
    await dave("reserve", { paths: ["src"], queue: true });
    const offer = (reservations) => alice("handoff", { to: ["carol"], ...HANDOFF, reservations });
    expect((await refusal(offer(["lib"]))).code).toBe("not_found");
    expect((await refusal(offer(["src/a.ts"]))).message).toContain("You would keep src");
    const { id } = await offer(["src", "src/a.ts", "docs"]);
    await alice("release", { paths: ["docs"] });

    expect((await carol("ack", { ids: [id] })).work).toEqual([
      { id, status: "accepted", reservations: ["src", "src/a.ts"], reservations_not_moved: ["docs"] },
    ]);
    expect(holdings(await carol("list_reservations"))).toEqual(["alice kept", "carol src", "carol src/a.ts"]);
    const { events } = await bus.log({ limit: 3 });
    expect(events.map(({ type, time }) => [type, time])).toEqual(
      ["work.advanced", "reservation.moved", "reservation.moved"].map((type) => [type, events[0].time]),
    );
  });

  test("a wait or a place in the queue that would close a cycle is refused, naming it", async () => {
    const { bus, alice, bob, carol } = await team(surface);
    await alice("reserve", { paths: ["a"] });
    await carol("reserve", { paths: ["c"] });
    await carol("reserve", { paths: ["a"], queue: true });
    expect(await refusal(alice("reserve", { paths: ["c"], queue: true }))).toMatchObject({
      code: "deadlock",
      message: expect.stringContaining("alice → carol → alice"),
    });

    const [toBob, toCarol] = [
      await alice("request", { to: "bob", topic: "?" }),
      await bob("request", { to: "carol", topic: "?" }),
    ];
    const waiting = alice("wait", { request: toBob.id, timeout_s: 60 });
    const { id } = (await bus.as("alice").whoami()).agent;
    await expect.poll(() => bus.door.runtime.presence.isWaiting(id)).toBe(true);
    expect((await refusal(bob("wait", { request: toCarol.id, timeout_s: 60 }))).message).toContain(
      "bob → carol → alice → bob",
    );
    await bob("reply", { id: toBob.id, body: "!" });
    await waiting;
    expect((await bob("wait", { request: toCarol.id, timeout_s: 0.05 })).timed_out).toBe(true);
  });
});

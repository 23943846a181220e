import { afterAll, beforeAll, expect, test } from "vitest";
import { NEWER_EVENTS } from "../../src/events/catalog.js";
import { upgradeBackend } from "../../src/operations/log/upgrade-backend.js";
import { refusal, sandbox } from "../support/sandbox.js";
import { describeOnEachBackend, startHub } from "./stage.js";

// In this process, the board stands in for a feature that has come since the first release.
beforeAll(() => void Object.assign(NEWER_EVENTS, { "board.written": { version: 1, feature: "the board" } }));
afterAll(() => void delete NEWER_EVENTS["board.written"]);

const write = (bus) => bus.as("ann").boardWrite({ scope: "global", key: "plan", value: "Go" });
const upgrade = (bus, as = "director") => bus.door.call(upgradeBackend, { as }, { surface: "library" });
const backendNote = async (box) =>
  (await box.json(["doctor"])).findings.find(({ remedy }) => remedy?.includes("backend upgrade"));

test("a log that nobody else reads takes every event at once", async () => {
  const box = sandbox();
  expect(await write(await box.bus({ agents: ["ann"] }))).toMatchObject({ version: 1 });
  expect(await backendNote(box)).toBeUndefined();
});

test("a hub's own log is held back as soon as an account shares it", async () => {
  const hub = await startHub();
  const bus = await hub.box.bus({ agents: ["ann"] });
  await hub.account("laptop", "--own-log");
  expect((await refusal(write(bus))).hint).toContain("postbook backend upgrade");
  await upgrade(bus);
  expect(await write(bus)).toMatchObject({ version: 1 });
});

describeOnEachBackend((backend) => {
  test("a shared log takes a newer event only after the director has upgraded it, on any machine", async () => {
    const { join } = await backend();
    const [here, there] = [await join(), await join()];
    const [bus, other] = [await here.bus({ agents: ["ann"] }), await there.bus()];
    const before = await bus.verify();
    expect(await refusal(write(bus))).toEqual({
      code: "forbidden",
      message: "This is off in a shared log that older releases may still use: the board. Nothing was stored.",
      hint: "Once every machine has this release, the director runs `postbook backend upgrade`.",
    });
    expect((await refusal(upgrade(bus, "ann"))).code).toBe("forbidden");
    expect((await bus.verify()).head).toEqual(before.head);
    expect(await backendNote(here)).toBeDefined();

    expect([await upgrade(other), await upgrade(bus)]).toEqual([{ upgraded: true }, { upgraded: false }]);
    await bus.replay({ as: "director" });
    expect(await write(bus)).toMatchObject({ version: 1 });
    expect(await backendNote(here)).toBeUndefined();
  });
});

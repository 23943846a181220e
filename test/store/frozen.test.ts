import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { FIRST_RELEASE, frozenFile, RELEASES } from "../../scripts/releases/folders.mjs";
import { viewsOf } from "../../scripts/releases/views.mjs";
import { FIRST_VERSIONS } from "../../src/events/catalog.js";
import { sandbox } from "../support/sandbox.js";

const unpacked = (release, name) => gunzipSync(readFileSync(frozenFile(release, name)));

function boxWithStoreOf(release) {
  const box = sandbox();
  writeFileSync(join(box.folder(".postbook"), "postbook.db"), unpacked(release, "store.db.gz"));
  return box;
}

async function expectWholeAndWritable(box, release) {
  const { head, views } = JSON.parse(readFileSync(frozenFile(release, "store.json"), "utf8"));
  const bus = await box.bus();
  await bus.verify({ head: `${head.seq}:${head.hash}` });
  expect(await viewsOf(bus, head.seq)).toEqual(views);
  expect((await bus.as("director").send({ to: "ann", body: "Years later" })).seq).toBeGreaterThan(head.seq);
  await bus.verify();
}

// These files never change. scripts/freeze-release.mjs writes those of a new release.
describe.each(RELEASES)("what release %s stored", (release) => {
  test("its store opens whole, and takes new mail", () => expectWholeAndWritable(boxWithStoreOf(release), release));

  test("its export imports whole, and takes new mail", async () => {
    const box = sandbox();
    writeFileSync(join(box.root, "log.jsonl"), unpacked(release, "export.jsonl.gz"));
    await box.json(["import", "log.jsonl"]);
    await expectWholeAndWritable(box, release);
  });

  test("each of its settings keeps its value", async () => {
    const box = sandbox();
    const written = readFileSync(frozenFile(release, "config.json"), "utf8");
    writeFileSync(join(box.folder(".postbook"), "config.json"), written);
    const { status, stdout, stderr } = await box.cli(["config", "--json"]);
    expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
    expect(JSON.parse(stdout).settings).toMatchObject(JSON.parse(written));
  });
});

// A later type or version belongs in NEWER_EVENTS, which keeps it out of a shared log until `backend upgrade`.
test("FIRST_VERSIONS is exactly what the first release's store holds", () => {
  const held = boxWithStoreOf(FIRST_RELEASE)
    .database()
    .prepare("SELECT DISTINCT type, version FROM events")
    .raw()
    .all();
  expect(held.sort()).toEqual(Object.entries(FIRST_VERSIONS).sort());
});

import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { openRelayDatabase } from "../../src/api/relay/database.js";
import { sandbox } from "../support/sandbox.js";

test("the store and the relay ask for the sync that reaches the disk on macOS too", async () => {
  const box = sandbox();
  const { database: store } = (await box.bus()).door.runtime.store.connection;
  const relay = await openRelayDatabase(join(box.root, "relay.db"));
  onTestFinished(() => void relay.close());
  for (const database of [store, relay])
    expect([database.pragma("synchronous"), database.pragma("fullfsync")]).toEqual([
      [{ synchronous: 2 }],
      [{ fullfsync: 1 }],
    ]);
});

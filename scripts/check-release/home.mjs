import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { Ledger, overCli, overMcp } from "./ledger.mjs";

const WAIT_SECONDS = 30;
const HEAD_START_MILLISECONDS = 700;
/** It keeps a mailbox within one page. */
const PAUSE_MILLISECONDS = 20;
const MOST_SENDS = 60;

/** The released build is waiting and sending when the new one first opens their home. */
export async function checkHome({ released, current }, machines) {
  const home = machines.add();
  const ledger = new Ledger();
  const waiter = await home.mcp(released, "wanda");
  const writer = await home.mcp(released, "walt");
  const oldSenders = [overMcp(writer), overCli(home.cli(released, "clara"))];
  for (const sender of oldSenders) await ledger.send(sender, "walt");
  await ledger.checkMailbox(writer, "walt");

  let isUpgrading = true;
  const keepSending = async (sender) => {
    for (let sent = 0; isUpgrading && sent < MOST_SENDS; sent++) {
      await ledger.unlessOutdated(ledger.send(sender, "walt"));
      await sleep(PAUSE_MILLISECONDS);
    }
  };
  const upgrade = async () => {
    await sleep(HEAD_START_MILLISECONDS);
    const id = await ledger.send(overCli(home.cli(current, "nina")), "wanda");
    isUpgrading = false;
    return id;
  };
  const [waited, firstId] = await Promise.all([
    ledger.unlessOutdated(waiter.call("wait", { timeout_s: WAIT_SECONDS })),
    upgrade(),
    ...oldSenders.map(keepSending),
  ]);
  assert.notEqual(waited?.timed_out, true, "The wait slept through the new build's mail.");

  const newcomer = await home.mcp(current, "nina");
  for (const sender of oldSenders) await ledger.unlessOutdated(ledger.send(sender, "nina"));
  await ledger.send(overMcp(newcomer), "walt");
  await ledger.send(overCli(home.cli(current, "ned")), "nina");
  await ledger.checkMailbox(newcomer, "nina");
  await ledger.unlessOutdated(home.cli(released, "clara")("inbox"));
  const readBefore = await ledger.unlessOutdated(waiter.call("inbox"));

  // This is the remedy that a refusal names. Mail that the old session could not read has to be unread still.
  await Promise.all([waiter.close(), writer.close()]);
  const restarted = await home.mcp(current, "wanda");
  const { messages } = readBefore ?? (await restarted.call("inbox"));
  assert.deepEqual(
    messages.map(({ id }) => id),
    [firstId],
  );
  await ledger.checkMailbox(restarted, "wanda");
  await ledger.checkMailbox(await home.mcp(current, "walt"), "walt");
  assert.equal((await home.cli(current)("verify")).ok, true);
  return `The wait in progress ${waited ? "got its mail" : "was refused"}.\n${ledger.summary()}`;
}

import assert from "node:assert/strict";
import { withServer } from "../releases/server.mjs";
import { Ledger, overCli, overMcp } from "./ledger.mjs";

const ROUNDS = 4;
const WAIT_SECONDS = 30;
const CONVERSATION = [
  { hook_event_name: "SessionStart", source: "startup" },
  { hook_event_name: "UserPromptSubmit" },
  { hook_event_name: "StopFailure", error: "rate_limit" },
  { hook_event_name: "SessionEnd", reason: "other" },
];

/** Runs `work` with a hub of that build, and with a machine of each build on one account. */
function onHub(hubProgram, { released, current }, machines, work) {
  const hub = machines.add();
  return withServer(hubProgram, hub, async (origin) => {
    const { token } = await hub.cli(hubProgram)("account", "create", "sam");
    const join = async (program, agent) => {
      const machine = machines.add();
      const director = machine.cli(program);
      await director("backend", "set", origin);
      await director("login", token);
      return { machine, agent, director, cli: machine.cli(program, agent), server: await machine.mcp(program, agent) };
    };
    const ledger = new Ledger();
    await work({ older: await join(released, "olga"), newer: await join(current, "nina"), ledger });
    await machines.closeServers();
    return ledger.summary();
  });
}

const bothWays = ({ older, newer }) => [
  [older, newer],
  [newer, older],
];

async function wakeEachOther({ ledger, ...clients }) {
  for (const [from, to] of bothWays(clients)) {
    await to.server.call("inbox", { limit: 1000 });
    const [waited] = await Promise.all([
      to.server.call("wait", { timeout_s: WAIT_SECONDS }),
      ledger.send(overCli(from.cli), to.agent),
    ]);
    assert.equal(waited.timed_out, false);
  }
}

/** More than mail, since any event that the release cannot read would lock it out. */
async function workForAWhile({ machine, cli, director }, program) {
  for (const payload of CONVERSATION) machine.hook(program, "hank", payload);
  // A hook ends with 0 whatever happens, so only the log shows that it ran.
  assert.notEqual((await director("log", "--type", "session.hooked")).events.length, 0);
  const visitor = await machine.mcp(program, "vera");
  await visitor.call("set_status", { status: "working", task: "The API" });
  await visitor.call("board_write", { scope: "global", key: "plan", value: "Ship it" });
  await visitor.close();
  const { messages } = await cli("inbox", "--all");
  await cli("ack", messages[0].id);
  await director("retire", "vera");
}

/** Both send at once, by both surfaces. None may be refused. */
async function exchangeMail({ ledger, ...clients }) {
  const send = async (sender, to) => {
    for (let round = 0; round < ROUNDS; round++) await ledger.send(sender, to.agent);
  };
  await Promise.all(
    bothWays(clients).flatMap(([from, to]) => [send(overMcp(from.server), to), send(overCli(from.cli), to)]),
  );
  for (const { server, agent, director } of Object.values(clients)) {
    await ledger.checkMailbox(server, agent);
    assert.equal((await director("verify")).ok, true);
  }
}

async function workTogether(stage, { current }) {
  await wakeEachOther(stage);
  await workForAWhile(stage.newer, current);
  await exchangeMail(stage);
}

export function checkNewHub(builds, machines) {
  return onHub(builds.current, builds, machines, async (stage) => {
    const { older, newer, ledger } = stage;
    await workTogether(stage, builds);

    const upgrades = async () => (await newer.director("log", "--type", "log.upgraded")).events.length;
    assert.equal(await upgrades(), 0);
    assert.deepEqual(await newer.director("backend", "upgrade"), { upgraded: true });
    const { head } = await newer.director("verify");
    assert.deepEqual(await newer.director("backend", "upgrade"), { upgraded: false });
    assert.deepEqual((await newer.director("verify")).head, head);
    if (builds.hasSameEvents) return exchangeMail(stage);

    await ledger.send(overMcp(newer.server), older.agent);
    for (const sender of [overMcp(older.server), overCli(older.cli)])
      assert.equal(await ledger.unlessOutdated(ledger.send(sender, newer.agent)), undefined);
    assert.equal(await ledger.unlessOutdated(older.server.call("inbox")), undefined);

    // The refused machine does as it was told, and keeps its home.
    await older.server.close();
    await ledger.checkMailbox(await older.machine.mcp(builds.current, older.agent), older.agent);
    await ledger.checkMailbox(newer.server, newer.agent);
    assert.equal((await older.machine.cli(builds.current)("verify")).ok, true);
  });
}

export function checkOldHub(builds, machines) {
  return onHub(builds.released, builds, machines, async (stage) => {
    await workTogether(stage, builds);
    const upgrade = stage.newer.director("backend", "upgrade");
    // A hub that could not read the upgraded log has to refuse, and go on serving.
    if (builds.hasSameEvents) await upgrade;
    else await assert.rejects(upgrade, { code: "store_newer", message: /^The hub .* too old/, hint: /upgrade/ });
    await exchangeMail(stage);
  });
}

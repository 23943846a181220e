import { existsSync, readFileSync, writeSync } from "node:fs";
import { createInterface } from "node:readline";
import type { CallerSession } from "../src/bus/caller.js";
import type { Door } from "../src/bus/door.js";
import { openDoor } from "../src/bus/open-door.js";
import { errorCode } from "../src/errors.js";
import { hookCaller } from "../src/harnesses/callers.js";
import { requireHarness, wakingOf } from "../src/harnesses/catalog.js";
import type { HookEvent, Payload } from "../src/harnesses/harness.js";
import { readPluginHook } from "../src/harnesses/plugin-dialect.js";
import { sleep } from "../src/machine/clock.js";
import { isSwitchedOff } from "../src/machine/opt-out.js";
import { homePath } from "../src/machine/paths.js";
import { ownSession } from "../src/operations/wake/own-session.js";
import { checkInAs } from "../src/wake/answer-hook.js";
import { pluginCourier } from "../src/wake/plugin.js";
import { tmuxCourier } from "../src/wake/tmux.js";
import { Waker, type WakerOptions } from "../src/wake/waker.js";
import { keepWatchingChanges } from "../src/wake/watch-changes.js";
import { catchUp } from "./catch-up.js";
import { runQuietly } from "./quietly.js";

/** How long a harness's MCP server may take to start, and how often a background hook looks for it meanwhile. */
const SERVER_START_MILLISECONDS = 5000;
const LOOK_MILLISECONDS = 250;

async function follow(options: Omit<WakerOptions, "door">, isNeeded?: (door: Door) => Promise<boolean>): Promise<void> {
  const door = await openDoor();
  const watching = new AbortController();
  let isSwitched = false;
  try {
    if (isNeeded && !(await isNeeded(door))) return;
    // A plugin may be the first to speak for its session. Later calls must not repeat what it reported then.
    if (options.host === "plugin") await checkInAs({ ...options.caller, checkout: undefined }, "aside", door);
    void keepWatchingChanges({ door: async () => door, signal: watching.signal });
    await new Waker({ ...options, door, caller: { ...options.caller, activity: {}, checkout: undefined } }).run();
  } catch (error) {
    isSwitched = errorCode(error) === "backend_switched" && existsSync(door.home.store);
    if (!isSwitched && errorCode(error) !== "no_identity") throw error;
  } finally {
    watching.abort();
    await door.close();
  }
  // The store that has taken this one's place may know the session too.
  if (isSwitched) await follow(options, isNeeded);
}

/**
 * `postbook waker queue|tmux SESSION`, or `postbook waker HARNESS PAYLOAD` under that harness's plugin.
 * `missed`, `changes` and `terminal SESSION` are errands that hooks leave to it.
 */
async function runWaker(kind: string, description = "{}"): Promise<void> {
  if (kind === "missed") return catchUp();
  if (kind === "changes") return takeOwedLooks();
  const session: CallerSession = JSON.parse(description);
  const { terminalOf, inProcess } = wakingOf(session.harness);
  if (kind === "terminal") return void writeSync(1, (await terminalOf?.(session.conversation ?? "")) ?? "");
  const courier = kind === "tmux" ? tmuxCourier : inProcess?.(session);
  if (courier) await follow({ caller: { surface: "hook", session }, courier, host: "process" });
  else await runUnderPlugin(kind, JSON.parse(description));
}

async function takeOwedLooks(): Promise<void> {
  // To open a home that has just been deleted would make it again.
  if (!existsSync(homePath())) return;
  const door = await openDoor();
  await keepWatchingChanges({ door: async () => door, isBrief: true }).finally(() => door.close());
}

async function runUnderPlugin(harness: string, payload: Payload): Promise<void> {
  if (isSwitchedOff(payload.cwd)) return;
  const caller = hookCaller(requireHarness(harness), readPluginHook(harness, payload));
  const stopper = new AbortController();
  const lines = createInterface(process.stdin).on("close", () => stopper.abort());
  const answers = lines[Symbol.asyncIterator]();
  const courier = pluginCourier(async () => (await answers.next()).value);
  await follow({ caller, courier, host: "plugin", signal: stopper.signal }).finally(() => process.stdin.destroy());
}

/** A harness runs this in the background, again and again. It stays only if the session has no other waker. */
async function runRewake(name: string, payload: Payload): Promise<void> {
  const [harness, { inServer, inBackground }] = [requireHarness(name), wakingOf(name)];
  const event = harness.readHook?.(payload, undefined) as HookEvent | undefined;
  if (!inBackground || !event || event.isSubagent || isSwitchedOff(payload.cwd)) return;
  const caller = { ...hookCaller(harness, event), activity: {} };
  if (caller.session?.isHeadless) return;
  // The hook beside this one has yet to register a new session, and its server to start.
  const waitsForServer = event.moment === "start" && inServer?.() !== undefined;
  await follow({ caller, courier: inBackground(), host: "process" }, async (door) => {
    for (let waited = 0; ; waited += LOOK_MILLISECONDS) {
      const { session } = await door.call(ownSession, {}, caller);
      if (session?.waker && session.waker !== "rewake") return false;
      if ((session && !waitsForServer) || waited >= SERVER_START_MILLISECONDS) return true;
      await sleep(LOOK_MILLISECONDS);
    }
  });
}

// To be told to stop is no failure, so it is not started again.
process.on("SIGTERM", () => process.exit(0));
const [command, kind = "", description] = process.argv.slice(2);
// A waker's failure shows, so that whoever started it starts it again. A hook's never does.
if (command === "waker") runQuietly(1, () => runWaker(kind, description));
else runQuietly(0, () => runRewake(kind, JSON.parse(readFileSync(0, "utf8"))));

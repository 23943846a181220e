import { readFileSync, writeSync } from "node:fs";
import { createInterface } from "node:readline";
import type { Caller, CallerSession } from "../bus/caller.js";
import { Dispatcher } from "../bus/dispatcher.js";
import { sleep } from "../events/clock.js";
import { errorCode } from "../events/store-errors.js";
import { hookCaller } from "../harnesses/callers.js";
import { requireHarness } from "../harnesses/catalog.js";
import { claudeCode } from "../harnesses/claude-code/index.js";
import { terminalOf } from "../harnesses/codex/daemon.js";
import type { HookEvent, Payload } from "../harnesses/harness.js";
import { isSwitchedOff } from "../harnesses/opt-out.js";
import { readPluginHook } from "../harnesses/plugin-dialect.js";
import { ownSession } from "../operations/wake/own-session.js";
import { rewakeCourier } from "../wake/claude-code.js";
import { queueCourier } from "../wake/codex.js";
import { pluginCourier } from "../wake/plugin.js";
import { tmuxCourier } from "../wake/tmux.js";
import { Waker, type WakerOptions } from "../wake/waker.js";
import { catchUp } from "./catch-up.js";
import { checkInAs } from "./check-in.js";
import { runQuietly } from "./quietly.js";

/** How long Claude Code's MCP server may take to start, and how often a background hook looks for it meanwhile. */
const SERVER_START_MILLISECONDS = 5000;
const LOOK_MILLISECONDS = 250;

async function follow(
  options: Omit<WakerOptions, "dispatcher">,
  isNeeded?: (dispatcher: Dispatcher) => Promise<boolean>,
): Promise<void> {
  const dispatcher = await Dispatcher.open();
  try {
    if (isNeeded && !(await isNeeded(dispatcher))) return;
    // A plugin may be the first to speak for its session. Later calls must not repeat what it reported then.
    if (options.host === "plugin") await checkInAs({ ...options.caller, checkout: undefined }, "aside", dispatcher);
    await new Waker({ ...options, dispatcher, caller: { ...options.caller, activity: {}, checkout: undefined } }).run();
  } catch (error) {
    if (errorCode(error) !== "no_identity") throw error;
  } finally {
    await dispatcher.close();
  }
}

/**
 * `postbook waker queue|tmux SESSION`, or `postbook waker HARNESS PAYLOAD` under that harness's plugin.
 * `missed` and `terminal THREAD` are errands that hooks leave to it.
 */
async function runWaker(kind: string, description = "{}"): Promise<void> {
  if (kind === "missed") return catchUp();
  if (kind === "terminal") return void writeSync(1, (await terminalOf(description)) ?? "");
  if (kind !== "queue" && kind !== "tmux") return runUnderPlugin(kind, JSON.parse(description));
  const session: CallerSession = JSON.parse(description);
  const caller: Caller = { surface: "hook", session };
  await follow({
    caller,
    courier: kind === "tmux" ? tmuxCourier : queueCourier(session.conversation ?? "", !!session.isShared),
    host: "process",
  });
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

/** Claude Code runs this in the background, again and again. It stays only if the session has no other waker. */
async function runRewake(payload: Payload): Promise<void> {
  const event = claudeCode.readHook?.(payload, undefined) as HookEvent | undefined;
  if (!event || event.isSubagent || isSwitchedOff(payload.cwd)) return;
  const caller = { ...hookCaller(claudeCode, event), activity: {} };
  if (caller.session?.isHeadless) return;
  // The hook beside this one has yet to register a new session, and its server, which can use the socket, to start.
  const waitsForServer = event.moment === "start" && process.env.CLAUDE_CODE_MESSAGING_SOCKET;
  await follow({ caller, courier: rewakeCourier(), host: "process" }, async (dispatcher) => {
    for (let waited = 0; ; waited += LOOK_MILLISECONDS) {
      const { session } = await dispatcher.call(ownSession, {}, caller);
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
else runQuietly(0, () => runRewake(JSON.parse(readFileSync(0, "utf8"))));

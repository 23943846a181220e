import { setTimeout as sleep } from "node:timers/promises";
import { joinSession } from "@github/copilot-sdk/extension";
import type { Payload } from "../harness.js";
import { askHook, startWaker } from "../plugin-bridge.js";
import type { PluginPayload } from "../plugin-dialect.js";
import { CLEAR_MILLISECONDS } from "./clear.js";

// Copilot runs this as a child process of each session, and only in its experimental mode.
const session = await joinSession({});
const where = { session_id: session.sessionId, cwd: process.cwd(), pid: process.ppid };
let reported: Promise<unknown> = Promise.resolve();

/** Reports what Copilot's command hooks leave out. They do all the rest. */
function report(event: string, told: (data: Payload) => Pick<PluginPayload, "state" | "error">): void {
  session.on(event, ({ data, agentId }: Payload) => {
    if (!agentId) reported = reported.then(() => askHook("copilot", { moment: "aside", ...told(data), ...where }));
  });
}

report("assistant.turn_retry", () => ({ state: "busy" }));
report("session.error", ({ message, statusCode }) => ({ state: "failed", error: { message, status: statusCode } }));
report("session.idle", ({ aborted }) => ({ state: aborted ? "interrupted" : "rested" }));
report("session.context_changed", ({ cwd }) => {
  where.cwd = cwd;
  return {};
});

await sleep(CLEAR_MILLISECONDS);
startWaker("copilot", where, (prompt) => session.send({ prompt }));

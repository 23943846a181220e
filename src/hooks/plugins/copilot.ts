import { setTimeout as sleep } from "node:timers/promises";
import { joinSession } from "@github/copilot-sdk/extension";
import { CLEAR_MILLISECONDS } from "../../harnesses/copilot/clear.js";
import { startWaker } from "./bridge.js";

// Copilot runs this as a child process of each session, and only in its experimental mode. Hooks do all the rest.
const session = await joinSession({});
await sleep(CLEAR_MILLISECONDS);
startWaker("copilot", { session_id: session.sessionId, cwd: process.cwd(), pid: process.ppid }, (prompt) =>
  session.send({ prompt }),
);

import { joinSession } from "@github/copilot-sdk/extension";
import { startWaker } from "./bridge.js";

// Copilot runs this as a child process of each session, and only in its experimental mode. Hooks do all the rest.
const session = await joinSession({});
startWaker("copilot", { session_id: session.sessionId, cwd: process.cwd(), pid: process.ppid }, (prompt) =>
  session.send({ prompt }),
);

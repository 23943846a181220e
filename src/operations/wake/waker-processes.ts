import type { WakePath } from "../../events/catalog.js";
import { keepRunning } from "../../machine/programs.js";
import * as sessions from "../../projections/sessions.js";
import type { SessionDescription } from "../context.js";
import { task } from "../operation.js";

type Wakeable = Pick<SessionDescription, "harness" | "key" | "conversation" | "isShared">;

/** Starts a waker as a small process of its own, which ends with the session. */
export function startWaker(path: WakePath, { harness, key, conversation, isShared }: Wakeable, home: string): void {
  keepRunning(["waker", path, JSON.stringify({ harness, key, conversation, isShared })], home);
}

/** Ends the wakers that are processes of their own, once they are proved to be the same. An MCP server is its harness's. */
export const stopWakers = task("stop_wakers", async (_input: undefined, { query }): Promise<number[]> => {
  const pids = await query(({ tables, presence }) =>
    sessions
      .allOpen(tables)
      .flatMap(({ id }) => presence.activityOf(id).waker ?? [])
      .filter(({ path, process }) => path !== "socket" && presence.livenessOf(process) === "alive")
      .map(({ process }) => process.pid),
  );
  for (const pid of pids) process.kill(pid, "SIGTERM");
  return pids;
});

import type { Runtime } from "../bus/runtime.js";
import * as sessions from "../projections/sessions.js";

/** Ends the wakers that are processes of their own, once they are proved to be the same. An MCP server is its harness's. */
export async function stopWakers({ store, presence }: Runtime): Promise<number[]> {
  const wakers = await store.read(() =>
    sessions.allOpen(store.tables).flatMap(({ id }) => presence.activityOf(id).waker ?? []),
  );
  const pids = wakers
    .filter(({ path, process }) => path !== "socket" && presence.livenessOf(process) === "alive")
    .map(({ process }) => process.pid);
  for (const pid of pids) process.kill(pid, "SIGTERM");
  return pids;
}

import { spawn } from "node:child_process";
import type { CallerSession } from "../bus/caller.js";
import type { Runtime } from "../bus/runtime.js";
import type { WakingSet } from "../operations/wake/set-waking.js";

/** No hook fires in an idle session, so nothing else would restart a waker. It gives up only on five errors in a row. */
const RESTARTING =
  'errors=0; until "$@"; do errors=$(($? > 128 ? 0 : errors + 1)); [ $errors -lt 5 ] || break; sleep 1; done';

/** Starts a waker as a small process of its own, which ends with the session. */
export function startWaker(
  path: "queue" | "tmux",
  { harness, key, conversation, isShared }: CallerSession,
  home: string,
): void {
  const command = [
    process.execPath,
    process.argv[1] as string,
    "waker",
    path,
    JSON.stringify({ harness, key, conversation, isShared }),
  ];
  const env = { ...process.env, POSTBOOK_HOME: home };
  spawn("/bin/sh", ["-c", RESTARTING, "postbook-waker", ...command], {
    cwd: "/",
    env,
    detached: true,
    stdio: "ignore",
  }).unref();
}

/** No hook starts this waker, so it falls to whoever has allowed it. A pane on another machine is out of its reach. */
export function ensureTmuxWaker({ session, session_key }: WakingSet, { home }: Runtime): void {
  const isDue = session.participation === "tmux" && session.waker !== "tmux";
  if (isDue && session.process?.machine === home.machine)
    startWaker("tmux", { harness: session.harness, key: session_key }, home.path);
}

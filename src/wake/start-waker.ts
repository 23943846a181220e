import { spawn } from "node:child_process";
import type { CallerSession } from "../bus/caller.js";

/** No hook fires in an idle session, so nothing else would restart a waker that is killed. */
const RESTARTING = 'for life in 1 2 3 4 5; do "$@" && break; sleep 1; done';

/** Starts a waker as a small process of its own, which ends with the session. */
export function startWaker(path: "queue" | "tmux", { harness, key, conversation }: CallerSession, home: string): void {
  const command = [
    process.execPath,
    process.argv[1] as string,
    "waker",
    path,
    JSON.stringify({ harness, key, conversation }),
  ];
  const env = { ...process.env, POSTBOOK_HOME: home };
  spawn("/bin/sh", ["-c", RESTARTING, "postbook-waker", ...command], {
    cwd: "/",
    env,
    detached: true,
    stdio: "ignore",
  }).unref();
}

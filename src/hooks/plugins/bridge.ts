import { execFile, execFileSync, spawn } from "node:child_process";
import { createInterface } from "node:readline";
import type { HookAnswer } from "../../harnesses/harness.js";
import type { PluginPayload } from "../../harnesses/plugin-dialect.js";

/** The installer writes this line above the built plugin. Plugins run under other runtimes, so they load no SQLite. */
declare const POSTBOOK: { launcher: string; mcpArguments: string[]; version: string; isLaunch?: boolean };

const HOOK_MILLISECONDS = 10_000;
const RESTART_MILLISECONDS = 1000;
const MOST_RESTARTS = 5;

export type Whereabouts = Pick<PluginPayload, "session_id" | "cwd" | "pid" | "headless">;

function encode(payload: object): string {
  return JSON.stringify({ ...payload, version: POSTBOOK.version });
}

/** A launch brings its own copy of the plugin, and then an installed one stands down. */
export function isSuperseded(harness: string): boolean {
  return process.env.POSTBOOK_LAUNCH_PLUGIN === harness && !POSTBOOK.isLaunch;
}

export function mcpCommand(): [string, ...string[]] {
  return [POSTBOOK.launcher, ...POSTBOOK.mcpArguments];
}

/** It never rejects: a throw in a plugin would block the tool or end the prompt. */
export function askHook(harness: string, payload: PluginPayload): Promise<HookAnswer> {
  return new Promise<HookAnswer>((resolve) => {
    const child = execFile(POSTBOOK.launcher, ["hook", harness], { timeout: HOOK_MILLISECONDS }, (_error, stdout) =>
      resolve(Promise.resolve(stdout).then(JSON.parse)),
    );
    child.stdin?.on("error", () => {}).end(encode(payload));
  }).catch(() => ({}));
}

/** The same, for a harness that moves on without waiting for its handlers. */
export function askHookNow(harness: string, payload: PluginPayload): HookAnswer {
  try {
    const options = {
      input: encode(payload),
      timeout: HOOK_MILLISECONDS,
      stdio: "pipe",
      encoding: "utf8",
    } as const;
    return JSON.parse(execFileSync(POSTBOOK.launcher, ["hook", harness], options));
  } catch {
    return {};
  }
}

/** Runs the session's waker, and passes its notices to `deliver`. Returns the way to stop it. */
export function startWaker(harness: string, where: Whereabouts, deliver: (notice: string) => unknown): () => void {
  let isStopped = false;
  let stopChild = (): void => {};
  const start = (restarts: number): void => {
    if (isStopped) return;
    const child = spawn(POSTBOOK.launcher, ["waker", harness, encode(where)], {
      stdio: ["pipe", "pipe", "ignore"],
    });
    child.stdin.on("error", () => {});
    child
      .on("error", () => {})
      .on("exit", (status) => {
        if (status !== 0 && restarts < MOST_RESTARTS) setTimeout(start, RESTART_MILLISECONDS, restarts + 1).unref();
      });
    createInterface(child.stdout).on("line", async (notice) => {
      const [outcome] = await Promise.allSettled([(async () => deliver(notice))()]);
      child.stdin.write(`${outcome.status === "rejected" ? String(outcome.reason).replaceAll("\n", " ") : ""}\n`);
    });
    stopChild = () => child.stdin.end();
  };
  start(0);
  return () => {
    isStopped = true;
    stopChild();
  };
}

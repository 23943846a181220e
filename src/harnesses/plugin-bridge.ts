import { execFile, spawn, spawnSync } from "node:child_process";
import { createInterface } from "node:readline";
import type { HookAnswer } from "./harness.js";
import type { PluginPayload } from "./plugin-dialect.js";

/** The installer writes this line above the built plugin. Plugins run under other runtimes, so they load no SQLite. */
declare const POSTBOOK: { launcher: string; mcpArguments: string[]; version: string; isLaunch?: boolean };

const HOOK_MILLISECONDS = 10_000;
const RESTART_MILLISECONDS = 1000;
const MOST_ERRORS = 5;

export type PluginSession = Pick<PluginPayload, "session_id" | "cwd" | "pid" | "headless">;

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

/** For each session, the last report of its state. */
const latest = new Map<string, PluginPayload>();

/** A hook that was killed has stored nothing. Its state is sent again, unless a later one has taken its place. */
function resending(harness: string, payload: PluginPayload, attempt: number): () => void {
  if (!payload.state || payload.subagent || attempt >= MOST_ERRORS) return () => {};
  latest.set(payload.session_id, payload);
  const resend = (): unknown =>
    latest.get(payload.session_id) === payload && askHook(harness, { ...payload, moment: "aside" }, attempt + 1);
  return () => void setTimeout(resend, RESTART_MILLISECONDS).unref();
}

/** It never rejects: a throw in a plugin would block the tool or end the prompt. */
export function askHook(harness: string, payload: PluginPayload, attempt = 1): Promise<HookAnswer> {
  const resend = resending(harness, payload, attempt);
  return new Promise<HookAnswer>((resolve) => {
    const child = execFile(POSTBOOK.launcher, ["hook", harness], { timeout: HOOK_MILLISECONDS }, (error, stdout) => {
      if (error) resend();
      resolve(Promise.resolve(stdout).then(JSON.parse));
    });
    child.stdin?.on("error", () => {}).end(encode(payload));
  }).catch(() => ({}));
}

/** The same, for a harness that moves on without waiting for its handlers. */
export function askHookNow(harness: string, payload: PluginPayload): HookAnswer {
  const resend = resending(harness, payload, 1);
  const options = { input: encode(payload), timeout: HOOK_MILLISECONDS, encoding: "utf8" } as const;
  const { status, stdout } = spawnSync(POSTBOOK.launcher, ["hook", harness], options);
  if (status !== 0) resend();
  return status === 0 && stdout.endsWith("}\n") ? JSON.parse(stdout) : {};
}

/** Runs the session's waker, and passes its notices to `deliver`. Returns the way to stop it. */
export function startWaker(harness: string, where: PluginSession, deliver: (notice: string) => unknown): () => void {
  let isStopped = false;
  let stopChild = (): void => {};
  const start = (errors: number): void => {
    if (isStopped) return;
    const child = spawn(POSTBOOK.launcher, ["waker", harness, encode(where)], {
      stdio: ["pipe", "pipe", "ignore"],
    });
    child.stdin.on("error", () => {});
    child
      .on("error", () => {})
      .on("exit", (status, signal) => {
        // One that was killed is always started again, since no hook fires in an idle session.
        if (status !== 0 && errors < MOST_ERRORS)
          setTimeout(start, RESTART_MILLISECONDS, signal ? 0 : errors + 1).unref();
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

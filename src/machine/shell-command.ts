import { spawn } from "node:child_process";
import type { Readable } from "node:stream";
import { stripVTControlCharacters } from "node:util";
import { errorCode } from "../errors.js";

const KEPT_CHARACTERS = 4000;
/** For output that is still on its way when the command has ended. */
const DRAIN_MILLISECONDS = 500;

export interface ShellRun {
  cwd: string;
  env?: Record<string, string>;
  seconds: number;
  signal?: AbortSignal | undefined;
  onOutput?: ((text: string) => void) | undefined;
}

export interface ShellOutcome {
  /** How it went wrong, in words that follow its name. Undefined if it ended with 0. */
  failure: string | undefined;
  /** Whether its time limit ended it. */
  isLate: boolean;
  /** The end of all that it printed. */
  output: string;
}

/** The pipe closes however this process ends, and the command's group then ends too. */
const WITH_LIFELINE = '( (read _ <&3; kill -s KILL 0) > /dev/null 2>&1 & ); exec /bin/sh -c "$1" 3<&-';

/** Runs a line for `sh`, and ends whatever that has left running in its process group. */
export function runShellCommand(
  line: string,
  { cwd, env, seconds, signal, onOutput }: ShellRun,
): Promise<ShellOutcome> {
  const child = spawn("/bin/sh", ["-c", WITH_LIFELINE, "sh", line], {
    cwd,
    env: { ...process.env, ...env },
    detached: true,
    stdio: ["ignore", "pipe", "pipe", "pipe"],
  });
  let [output, failure]: [string, string | undefined] = ["", undefined];
  const end = (cause: string | undefined): void => {
    failure ??= cause;
    try {
      if (child.pid) process.kill(-child.pid, "SIGKILL");
    } catch (error) {
      if (!/^(ESRCH|EPERM)$/.test(errorCode(error))) throw error;
    }
  };
  const stop = (): void => end("was stopped");
  const late = `took over ${seconds} s`;
  const timer = setTimeout(end, seconds * 1000, late);
  signal?.addEventListener("abort", stop);
  if (signal?.aborted) stop();
  const streams = [child.stdout, child.stderr] as Readable[];
  for (const stream of streams)
    stream.setEncoding("utf8").on("data", (raw: string) => {
      const text = stripVTControlCharacters(raw);
      output = (output + text).slice(-KEPT_CHARACTERS);
      onOutput?.(text);
    });
  child.on("error", (error) => end(`could not be started: ${error.message}`));
  child.on("exit", (status, killer) => {
    clearTimeout(timer);
    end(status === 0 ? undefined : `ended with ${status ?? killer}`);
    // A process that has left the group may hold the pipes open for ever.
    setTimeout(() => streams.map((stream) => stream.destroy()), DRAIN_MILLISECONDS).unref();
  });
  return new Promise((resolve) =>
    child.on("close", () => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", stop);
      resolve({ failure, isLate: failure === late, output: output.toWellFormed() });
    }),
  );
}

import type { Command } from "commander";
import type { CallOptions } from "../bus/door.js";
import { harmless } from "../harmless.js";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"];

/**
 * For a call that may run a command of the director's. Its output is shown as it comes, beside the result and not in
 * it. Ctrl+C ends the command, and lets the call tidy up.
 */
export async function showingOutput<Result>(
  command: Command,
  work: (options: CallOptions) => Promise<Result>,
): Promise<Result> {
  const stopper = new AbortController();
  const stop = (): void => stopper.abort();
  for (const signal of SIGNALS) process.once(signal, stop);
  try {
    // It is agents' code that prints. With --json, standard error holds only a failure, which quotes the output's end.
    const show = (text: string): void => void process.stderr.write(harmless(text));
    return await work({ signal: stopper.signal, onOutput: command.optsWithGlobals().json ? undefined : show });
  } finally {
    for (const signal of SIGNALS) process.off(signal, stop);
  }
}

import type { Command } from "commander";
import type { CallOptions, Door } from "../bus/door.js";
import { openDoor } from "../bus/open-door.js";
import { PostbookError } from "../errors.js";
import { DIRECTOR } from "../events/catalog.js";
import { harmless, harmlessJson, harmlessResult } from "../harmless.js";
import { cliCaller } from "../harnesses/callers.js";
import { tidyName } from "../operations/agents/names.js";
import { authorize } from "../operations/director/authorize.js";
import type { Operation } from "../operations/operation.js";
import { TERMINAL } from "../operations/sessions/seat.js";
import { print } from "./output.js";
import { catchUpProgress } from "./render/progress.js";

export type Call = <Input, Result>(
  operation: Operation<Input, Result>,
  input: object,
  options?: CallOptions,
) => Promise<Result>;

/** Opens the store for the length of one command, whose calls carry its `--as` and `--retry-key`. */
export async function withBus<Result>(
  command: Command,
  work: (call: Call, door: Door) => Promise<Result>,
  options?: Parameters<typeof openDoor>[0],
): Promise<Result> {
  const { as, at, retryKey } = command.optsWithGlobals();
  const caller = cliCaller();
  const door = await openDoor({ ...options, onCatchUp: catchUpProgress(command) });
  try {
    const call: Call = (operation, input, options) => {
      // A plan that is shown first has other input than the command that the key is for.
      const isPlan = "dry_run" in input && input.dry_run === true;
      return door.call(operation, { ...input, as, at, retry_key: isPlan ? undefined : retryKey }, caller, options);
    };
    return await work(call, door);
  } finally {
    await door.close();
  }
}

/** A renderer is handed only harmless text, so none can forget to make it so. */
export function show<Result>(command: Command, result: Result, render: (result: Result) => string): void {
  print(command.optsWithGlobals().json ? harmlessJson(result) : render(harmlessResult(result)));
}

/** Runs one operation and shows its result. */
export function perform<Input, Result>(
  command: Command,
  operation: Operation<Input, Result>,
  input: object,
  render: (result: NoInfer<Result>) => string,
  options?: CallOptions,
): Promise<void> {
  return withBus(command, async (call) => {
    const result = await call(operation, input, options);
    show(command, result, render);
    const { warning } = result as { warning?: string };
    if (warning && !command.optsWithGlobals().json) process.stderr.write(`postbook: ${harmless(warning)}\n`);
  });
}

/** For a command that acts, or follows the log, and yet calls only queries, which would accept `--at`. */
export function requirePresent(command: Command): void {
  if (command.optsWithGlobals().at === undefined) return;
  throw new PostbookError("invalid_input", "That cannot be done in the past.", "Leave out --at.");
}

/** `withBus` for work that no operation guards, such as a setting, git or a process. */
export function asDirector<Result>(
  command: Command,
  work: (call: Call, door: Door) => Promise<Result>,
): Promise<Result> {
  requirePresent(command);
  return withBus(command, async (call, door) => {
    await call(authorize, {});
    return work(call, door);
  });
}

/** It asks no store, since replacing a broken one has to work. */
export function requireOutsideHarness(as: string = DIRECTOR): void {
  const { session } = cliCaller();
  if ((!session || session.harness === TERMINAL) && tidyName(as) === DIRECTOR) return;
  throw new PostbookError(
    "forbidden",
    "An agent does not choose the backend, or replace the store.",
    "Run this in a terminal of your own, with no --as.",
  );
}

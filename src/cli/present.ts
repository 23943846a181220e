import type { Command } from "commander";
import { PostbookError } from "../errors.js";

/** For a command that acts, or follows the log, and yet calls only queries, which would accept `--at`. */
export function requirePresent(command: Command): void {
  if (command.optsWithGlobals().at === undefined) return;
  throw new PostbookError("invalid_input", "That cannot be done in the past.", "Leave out --at.");
}

import type { CallerSession } from "../bus/caller.js";
import { ancestors, localProcess, type ProcessInfo, processInfo, processKey } from "../machine/processes.js";
import { TERMINAL } from "../operations/sessions/seat.js";

/**
 * What a claim binds to when no harness is running: the first shell on this terminal, or without a
 * terminal the script that ran the command. Their keys differ, so that a program which has detached
 * itself from a terminal never inherits that terminal's claim.
 */
export function terminalSession(): CallerSession | undefined {
  const terminal = processInfo(process.pid)?.terminal;
  const family = [...ancestors()];
  const [anchor, ...enclosing] = terminal ? family.filter((info) => info.terminal === terminal).slice(-1) : family;
  const keyOf = (info: ProcessInfo): string => `${terminal ? TERMINAL : "script"}:${processKey(localProcess(info))}`;
  return (
    anchor && {
      harness: TERMINAL,
      key: keyOf(anchor),
      process: localProcess(anchor),
      candidateKeys: [anchor, ...enclosing].map(keyOf),
    }
  );
}

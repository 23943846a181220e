import { MISSING } from "../../machine/file-state.js";
import type { Call } from "../../store/ledger/calls.js";

/** A file system's clock may lag a tick behind. */
const TICK_MILLISECONDS = 10;

function isDuring({ started_at, ended_at }: Call, from: number, to = from): boolean {
  return started_at - TICK_MILLISECONDS <= to && from <= (ended_at ?? Number.POSITIVE_INFINITY);
}

export function commandsDuring(calls: Call[], from: number, to = from): Call[] {
  return calls.filter((call) => call.path === null && isDuring(call, from, to));
}

/** Never a guess: it takes one agent's commands and nobody else's, and one whose end was seen. */
export function soleRunner(commands: Call[]): Call | undefined {
  const runners = new Set(commands.map(({ agent, session }) => agent ?? session));
  const sure = runners.size === 1 ? commands.filter(({ is_sure }) => is_sure) : [];
  return sure.find(({ kind }) => kind === "destructive") ?? sure[0];
}

/** Who ran git in this time. Where several ran commands, it is the one whose command named git. */
export function gitRunner(calls: Call[], from: number, to: number): Call | undefined {
  const commands = commandsDuring(calls, from, to);
  return soleRunner(commands) ?? soleRunner(commands.filter(({ kind }) => kind === "git" || kind === "destructive"));
}

export function destroyerDuring(calls: Call[], from: number, to: number): Call | undefined {
  return soleRunner(commandsDuring(calls, from, to).filter(({ kind }) => kind === "destructive"));
}

export function removerDuring(calls: Call[], from: number, to: number): Call | undefined {
  return soleRunner(commandsDuring(calls, from, to).filter(({ kind }) => kind !== "shell"));
}

/** The call that removed a file, where all that is known is that it went in this time. */
export function removerOf(path: string, from: number, to: number, calls: Call[]): Call | undefined {
  const edit = calls.findLast(
    (call) => call.path === path && call.kind === "write" && call.stamp !== MISSING && isDuring(call, from, to),
  );
  return edit?.is_sure ? edit : removerDuring(calls, from, to);
}

/** The call that left a file as it is. An edit tool names its file, so it outranks a command. */
export function authorOf(file: { path: string; stamp: string; time: number }, calls: Call[]): Call | undefined {
  const { path, stamp, time } = file;
  const edit = calls.findLast((call) => call.path === path && call.stamp !== stamp && isDuring(call, time));
  return edit?.is_sure ? edit : soleRunner(commandsDuring(calls, time));
}

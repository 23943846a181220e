import { join, resolve } from "node:path";
import { processWords } from "../../machine/processes.js";
import { errorOf } from "../claude-dialect.js";
import type { Payload } from "../harness.js";
import { peek } from "../peek.js";
import { lastEntry } from "../transcript.js";
import type { Belief, Observation } from "../waking.js";
import { claudeFolder, managedSettings, projectSettings } from "./paths.js";

/** Claude Code's own record of a turn or a dialog lags behind the hook that announces it. */
const LAG_MILLISECONDS = 3000;
/** Its transcript, and the hook of a failed turn, lag behind that record. */
const FLUSH_MILLISECONDS = 400;

const recordOf = (pid: number | undefined): Payload => peek(join(claudeFolder(), "sessions", `${pid}.json`));

/** Such as that of `/model`. A message would wait until it is closed. */
export function showsDialog(pid: number | undefined): boolean {
  return recordOf(pid).waitingFor === "dialog open";
}

/** No hook fires when a dialog is answered or a person presses Esc, and any hook may be lost. */
export function observeClaudeCode({ since, pid, transcript }: Belief): Observation | undefined {
  const { status, waitingFor, statusUpdatedAt = 0 } = recordOf(pid);
  const isCurrent = statusUpdatedAt > since || Date.now() - since >= LAG_MILLISECONDS;
  if (!isCurrent || Math.abs(Date.now() - statusUpdatedAt) < FLUSH_MILLISECONDS) return undefined;
  if (status === "busy") return { state: "busy" };
  if (status === "waiting") return waitingFor === "permission prompt" ? { state: "asking" } : undefined;
  // `shell` is idle, with a command left running in the background.
  return status === "idle" || status === "shell" ? endOfTurn(since, transcript) : undefined;
}

function endOfTurn(since: number, transcript: string | null): Observation {
  const last = lastEntry(
    transcript,
    ({ type, isSidechain }) => (type === "user" || type === "assistant") && !isSidechain,
  );
  if (last?.type !== "assistant" || Date.parse(last.timestamp) < since) return { state: "interrupted" };
  if (last.isApiErrorMessage) return { state: "failed", error: errorOf(last.error, last.message?.content?.[0]?.text) };
  return { state: last.message?.stop_reason === "end_turn" ? "idle" : "interrupted" };
}

/**
 * Whether a message to the session would be held or refused. Of the managed settings, `--settings` and the user's,
 * the first that says anything decides, and a project can only be stricter. An unknown value holds.
 */
export function refusesInbound(project: string, pid?: number): boolean {
  const ranked = [
    ...managedSettings().map((path) => peek(path)),
    settingsArgument(project, pid),
    peek(join(claudeFolder(), "settings.json")),
  ];
  const projects = projectSettings(project).map((path) => peek(path));
  const decisive = ranked.find(({ crossSessionInbound }) => crossSessionInbound !== undefined) ?? {};
  return [decisive, ...projects].some(({ crossSessionInbound = "accept" }) => crossSessionInbound !== "accept");
}

function settingsArgument(project: string, pid: number | undefined): Payload {
  const words = (pid ? processWords(pid, "cmdline") : []).flatMap((word) => word.split(/(?<=^--settings)=/));
  const value = words.includes("--settings") ? words[words.lastIndexOf("--settings") + 1] : undefined;
  if (value === undefined) return {};
  return value.trimStart().startsWith("{") ? peek("--settings", value) : peek(resolve(project, value));
}

import type { Deferral, WakePath } from "../events/catalog.js";
import type { Liveness, LocalProcess, ProcessIdentity } from "../machine/processes.js";

/** `asking` is at a permission prompt, `interrupted` was stopped by a person, and `failed` by an error. */
export type ActivityState = "busy" | "idle" | "asking" | "interrupted" | "failed";

/** Why a turn failed. It is the provider's text and may hold anything, so it stays out of the log. */
export interface TurnError {
  text: string;
  /** Whether it goes away with no person's help, as an overload does. */
  is_passing: boolean;
}

/** What a waker finds in its way. At `no_terminal`, the harness would run the turn where nobody sees it. */
export type WakerObstacle = Extract<Deferral, "harness_refuses" | "input_not_empty"> | "no_terminal";

/** What a session's hooks and its waker last said about it. */
export interface Activity {
  state?: ActivityState;
  /** It stays when a `busy` has gone unconfirmed for too long, and the state is no longer known. */
  since?: number;
  /** While the state is `failed`. */
  error?: TurnError;
  /** While the state is `asking`, what the prompt is about. It may hold anything, so it stays out of the log. */
  asked?: string | undefined;
  /** Its last turn left a task running, whose end starts the next. */
  has_background?: true | null;
  /** The harness's own record of the conversation, in which a waker may find what no hook has reported. */
  transcript?: string;
  /** Where its main agent's hooks last said that it works. */
  worktree?: string;
  pane?: { socket: string; id: string };
  /** Other machines write to a shared log's presence too, and none of them can make this. */
  pane_voucher?: string;
  /** Whether its harness's empty input box can be told from the screen. */
  is_typable?: boolean;
  waker?: { path: WakePath; process: ProcessIdentity };
  obstacle?: WakerObstacle | null;
  /** The versions of the MCP server and of the plugin, which run for as long as the session does. */
  server?: string;
  plugin?: string | undefined;
}

/** What is known about agents right now, outside the log. */
export interface Presence {
  livenessOf(process: ProcessIdentity | null): Liveness;
  /** Whether it runs on another machine of a shared log. */
  isElsewhere(process: ProcessIdentity | null): boolean;
  lastSeen(agent: string): number | undefined;
  isWaiting(agent: string): boolean;
  activityOf(session: string): Activity;
  /** The requests and handoffs whose outcome the agent is waiting for. */
  awaitedWork(agent: string): number[];
}

/** What a caller says about its session. */
export interface Report extends Omit<Activity, "state" | "since" | "error" | "waker" | "pane_voucher"> {
  /** For those who know only that something is over, `answered` ends a permission prompt and `rested` a turn. `halted` says that a turn which no hook has ended was interrupted. */
  state?: ActivityState | "answered" | "rested" | "halted" | undefined;
  error?: TurnError | undefined;
  /** For a report that may have been overtaken: when it was true, by this machine's clock. */
  at?: number;
  waker?: { path: WakePath; process: LocalProcess };
}

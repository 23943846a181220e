import type { WakePath } from "../events/catalog.js";
import type { Activity, ActivityState, Actor, SessionDescription, TurnError } from "../operations/context.js";
import type { LocalProcess } from "./processes.js";

/** The session that a call comes from, as its surface sees it. */
export interface CallerSession extends Omit<SessionDescription, "process"> {
  process?: LocalProcess | undefined;
  /** The sessions that it may be running inside, nearest first. It acts as the nearest open one. By default `key`. */
  candidateKeys?: string[];
  /** No person is there, so it gets no automatic agent. */
  isHeadless?: boolean | undefined;
}

/** A plain description of where a call comes from. `identify` decides who that is. */
export interface Caller {
  surface: "library" | "cli" | "mcp" | "hook" | "http";
  /** Who a credential has shown the caller to be. Nothing else then counts. */
  proven?: Actor | undefined;
  /** It is a hub's client, so no folder on this machine is its own. */
  isElsewhere?: boolean;
  /** The value of `POSTBOOK_AGENT`. */
  fixedName?: string | undefined;
  session?: CallerSession | undefined;
  /** Under a launched program, the processes that the call descends from. */
  lineage?: LocalProcess[] | undefined;
  /** A person is typing at a terminal. */
  isInteractive?: () => boolean;
  /** Without one, the caller stands in its agent's worktree. */
  cwd?: string | undefined;
  /** An MCP client has `named` that folder as its project, or has started the server where none can be. */
  project?: "named" | "unknown" | undefined;
  /** From a main agent's hook, the checkout that the harness says it is in. */
  checkout?: string | undefined;
  activity?: Report;
}

/** What a caller says about its session. */
export interface Report extends Pick<Activity, "pane" | "server" | "plugin" | "transcript" | "worktree" | "obstacle"> {
  /** For those who know only that something is over, `answered` ends a permission prompt and `rested` a turn. */
  state?: ActivityState | "answered" | "rested" | undefined;
  error?: TurnError | undefined;
  /** For a report that may have been overtaken: when it was true, by this machine's clock. */
  at?: number;
  waker?: { path: WakePath; process: LocalProcess };
}

import { DIRECTOR, SYSTEM } from "../events/catalog.js";
import type { LocalProcess } from "../machine/processes.js";
import type { Actor, SessionDescription } from "../operations/context.js";
import type { Report } from "../store/activity.js";

/** The session that a call comes from, as its surface sees it. */
export interface CallerSession extends Omit<SessionDescription, "process"> {
  process?: LocalProcess | undefined;
  /** The sessions that it may be running inside, nearest first. It acts as the nearest open one. By default `key`. */
  candidateKeys?: string[];
  /** No wrapper can change its key, so the same conversation under another key is open a second time. */
  hasFirmKey?: boolean;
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

export const SYSTEM_ACTOR: Actor = { id: SYSTEM, kind: "system", session: null };

export const DIRECTOR_ACTOR: Actor = { id: DIRECTOR, kind: "director", session: null };

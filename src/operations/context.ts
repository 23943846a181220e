import type { Checkout, Deferral, ProcessIdentity, SenderKind, WakePath } from "../events/catalog.js";
import type { LogReader } from "../events/log.js";
import type { Tables } from "../projections/runner/tables.js";
import type { Settings } from "../settings.js";

/** Who is calling, as the resolver found it. An `unnamed` caller is in a session that has no agent yet. */
export interface Actor {
  id: string;
  kind: SenderKind | "unnamed";
  session: string | null;
}

/** Where the caller stands: a git worktree, or outside git a plain folder. */
export interface Place extends Checkout {
  cwd: string;
  repositoryName: string;
  /** What the repository is recognised by, the most specific first. */
  aliases: string[];
}

/** Where a path that the caller typed leads, and what is there. */
export interface Whereabouts {
  /** With its links followed. */
  absolute: string;
  /** The caller's, unless the path lies in another of the same repository. */
  worktree: string;
  exact?: "file" | "folder";
}

/** What the caller's machine says about the paths and folders in an operation's input. */
export interface Survey {
  paths: Map<string, Whereabouts>;
  /** Only those that exist. */
  folders: Map<string, Place>;
  /** The repository's own role files, by name, if the operation has asked for them. */
  roles: Map<string, string>;
  /** The caller has not said where its project is, so a relative path could mean any file. */
  isProjectUnknown?: boolean;
}

/** A running harness, terminal or MCP server, described without reference to the store. */
export interface SessionDescription {
  harness: string;
  key: string;
  process?: ProcessIdentity;
  /** The harness's own id for the conversation, by which a resumed one finds its agent. */
  conversation?: string | undefined;
  /** The key of the session that this one takes over from, as after /clear. `process` means the last one in it. */
  succeeds?: string | undefined;
  /** The harness says that the conversation is an earlier one, so it is nobody's heir. */
  isResumed?: boolean | undefined;
  /** Its process runs other terminals' sessions too, so neither that nor its environment says who it is. */
  isShared?: boolean | undefined;
  /** Which of those terminals it is shown in, where the harness can be asked. */
  terminal?: string | undefined;
}

/** `asking` is at a permission prompt, `interrupted` was stopped by a person, and `failed` by an error. */
export type ActivityState = "busy" | "idle" | "asking" | "interrupted" | "failed";

/** Why a turn failed. It is the provider's text and may hold anything, so it stays out of the log. */
export interface TurnError {
  text: string;
  /** Whether it goes away with no person's help, as an overload does. */
  is_passing: boolean;
}

/** What a waker finds in its way. At `no_terminal`, the harness would run the turn where nobody sees it. */
export type WakerObstacle = Extract<Deferral, "harness_refuses"> | "no_terminal";

/** What a session's hooks and its waker last said about it. */
export interface Activity {
  state?: ActivityState;
  /** It stays when a `busy` has gone unconfirmed for too long, and the state is no longer known. */
  since?: number;
  /** While the state is `failed`. */
  error?: TurnError;
  /** The harness's own record of the conversation, in which a waker may find what no hook has reported. */
  transcript?: string;
  /** Where its main agent's hooks last said that it works. */
  worktree?: string;
  pane?: { socket: string; id: string };
  waker?: { path: WakePath; process: ProcessIdentity };
  obstacle?: WakerObstacle | null;
  /** The versions of the MCP server and of the plugin, which run for as long as the session does. */
  server?: string;
  plugin?: string | undefined;
}

export type BackendKind = "sqlite" | "hub" | "postgres";

export type Liveness = "alive" | "dead" | "unknown";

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

export interface Context {
  tables: Tables;
  log: LogReader;
  actor: Actor;
  now: number;
  /** Present if the operation declares that it uses it. */
  place?: Place | undefined;
  survey?: Survey | undefined;
}

/** All that a decision may depend on. Dead sessions are settled beforehand, so an open one counts as alive. */
export interface DecisionContext extends Context {
  newId(): string;
  settings(): Settings;
  /** `databases` are the names of those that accounts may be kept in. */
  backend(): { kind: BackendKind; databases: string[] };
  /** A secret of this machine's. */
  machineKey(): string;
  /** For a caller under a launched program: its own process, and each that it descends from. */
  lineage?: Pick<ProcessIdentity, "pid" | "started">[] | undefined;
  /** For a command that mints a token. The token itself never reaches a decision. */
  tokenHash?: string | undefined;
  presence: Presence;
  session?: SessionDescription | undefined;
  /** The name that `POSTBOOK_AGENT` fixes for this caller. */
  fixedName?: string | undefined;
}

export interface QueryContext extends Context {
  presence: Presence;
  home: string;
  settings(): Settings;
  /** How long the result's JSON may be; infinite except over MCP. */
  resultCharacters: number;
}

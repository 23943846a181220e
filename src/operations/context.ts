import type { SenderKind, StoredType } from "../events/catalog.js";
import type { LogReader } from "../events/log.js";
import type { Place } from "../machine/place.js";
import type { ProcessIdentity } from "../machine/processes.js";
import type { Tables } from "../projections/runner/tables.js";
import type { Settings } from "../settings.js";
import type { Presence } from "../store/activity.js";
import type { BackendKind } from "../store/backends/choice.js";

/** Who is calling, as the resolver found it. An `unnamed` caller is in a session that has no agent yet. */
export interface Actor {
  id: string;
  kind: SenderKind | "unnamed";
  session: string | null;
}

/** Where a path that the caller typed leads, and what is there. */
export interface ResolvedPath {
  /** With its links followed. */
  absolute: string;
  /** The caller's, unless the path lies in another of the same repository. */
  worktree: string;
  exact?: "file" | "folder";
}

/** What the caller's machine says about the paths and folders in an operation's input. */
export interface Survey {
  paths: Map<string, ResolvedPath>;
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

export interface Context {
  tables: Tables;
  log: LogReader;
  actor: Actor;
  now: number;
  /** Present if the operation declares that it uses it. */
  place?: Place | undefined;
  survey?: Survey | undefined;
}

/** What decisions and queries both know of the present. */
export interface LiveContext extends Context {
  presence: Presence;
  settings(): Settings;
  /** A secret of this machine's. */
  machineKey(): string;
}

/** All that a decision may depend on. Dead sessions are settled beforehand, so an open one counts as alive. */
export interface DecisionContext extends LiveContext {
  newId(): string;
  /** False for a new type of event, in a shared log that has not been upgraded. */
  mayWrite(type: StoredType): boolean;
  /** `databases` are the names of those that accounts may be kept in. */
  backend(): { kind: BackendKind; databases: string[] };
  /** For a caller under a launched program: its own process, and each that it descends from. */
  lineage?: Pick<ProcessIdentity, "pid" | "started">[] | undefined;
  /** For a command that mints a token. The token itself never reaches a decision. */
  tokenHash?: string | undefined;
  session?: SessionDescription | undefined;
  /** The name that `POSTBOOK_AGENT` fixes for this caller. */
  fixedName?: string | undefined;
}

export interface QueryContext extends LiveContext {
  home: string;
  /** How long the result's JSON may be; infinite except over MCP. */
  resultCharacters: number;
}

import type { LocalProcess } from "./processes.js";

/** The session that a call comes from, as its surface sees it. */
export interface CallerSession {
  harness: string;
  key: string;
  process?: LocalProcess;
  /** Scripts that this one was started from, nearest first. It acts under the nearest claim among them. */
  enclosingKeys?: string[];
}

/** A plain description of where a call comes from. `identify` decides who that is. */
export interface Caller {
  surface: "library" | "cli" | "mcp";
  /** The value of `POSTBOOK_AGENT`. */
  fixedName?: string | undefined;
  session?: CallerSession | undefined;
  /** A person is typing at a terminal. */
  isInteractive?: boolean;
  /** Without one, the caller stands in its agent's worktree. */
  cwd?: string | undefined;
}

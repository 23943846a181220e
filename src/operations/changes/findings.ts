import type { EventData } from "../../events/catalog.js";
import type { FileState } from "../../machine/file-state.js";
import type { Site } from "../../projections/changes.js";
import type { Ending } from "./fate.js";

export type Where = Site & { repository: string };

export interface Started {
  agent: string;
  path: string;
  via: EventData["change.started"]["via"];
  state: FileState;
}

export interface Ended extends Ending {
  agent: string;
  path: string;
  /** That of its change. Undefined if the log has none, as when one command made and committed it. */
  origin?: string | undefined;
  /** Where it was, if that is not the worktree which was looked at. */
  worktree?: string;
  isRecoverable?: boolean;
  /** It had been stashed, and the stash is gone. */
  isDropped?: boolean;
}

/** What one look has found, for the log. */
export interface Findings {
  started: Started[];
  ended: Ended[];
  /** The files that a shell command has newly changed, with whoever was running one. */
  byShell: { path: string; runners: (string | null)[] }[];
  switched?: { branch: string | null; by: string | undefined };
}

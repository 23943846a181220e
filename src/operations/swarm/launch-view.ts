export type LaunchState = "waiting" | "starting" | "running" | "exited";

export interface LaunchView {
  id: string;
  agent: string;
  /** Null for a plain command. */
  engine: string | null;
  role: string | null;
  /** The first line of its task. */
  task: string | null;
  cwd: string;
  direction: string | null;
  /** The agent that dispatched it. */
  parent: string | null;
  /** `waiting` is for its dependencies or for the server, and `starting` until its session has spoken. */
  state: LaunchState;
  /** `asking` is waiting for a person. */
  activity: string | null;
  /** The board scope of its plan, its result and its dependencies. */
  scope: string;
  result_key: string | null;
  result: "written" | "failed" | "missing" | null;
  depends_on: string[];
  pid: number | null;
  requested_at: string;
  exit: { cause: string; status: number | null; at: string } | null;
}

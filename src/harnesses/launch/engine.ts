import type { ActivityState, TurnError } from "../../store/activity.js";

/** All that an engine needs to know about one launch. */
export interface LaunchSpec {
  cwd: string;
  /** Postbook's home, whose launcher script exists. */
  home: string;
  /** A private folder for this launch's own configuration. Nothing is written anywhere else. */
  folder: string;
  /** The groups of tools that its MCP server is to offer. */
  tools: string[];
  /** A fixed line that sends the agent to its inbox. There is none for a launch without a task. */
  prompt: string | undefined;
  /** The user has switched the harness's permission prompts off for this launch. */
  skipsPermissions: boolean;
  /** A free port on loopback, for an engine that is driven over HTTP. */
  port: number;
}

export interface Invocation {
  args: string[];
  env?: Record<string, string>;
}

/** How an engine without a terminal reports what its event stream says. */
export interface DriverOutlet {
  /** Aborts when the process has ended. */
  signal: AbortSignal;
  /** Shows one line in place of a terminal. It is made harmless first. */
  show(line: string): void;
  report(state: ActivityState, error?: TurnError): void;
}

export interface Driver {
  /** Starts a turn, and resolves once the engine has taken it. */
  submit(text: string): Promise<void>;
  /** Resolves if its event stream ends, after which nothing would say when a turn is over. */
  lost?: Promise<void>;
}

/** One program that Postbook can launch. */
export interface Engine {
  command: string;
  /** The variables that it gets besides the common ones. They say where its own files are, and hold no credential. */
  variables: string[];
  /** It has no way of its own to be woken, so a notice is typed into its terminal. */
  isWokenByKeys?: boolean;
  /** Writes its configuration into `spec.folder`. The first prompt must not reach the model before Postbook's tools do. */
  prepare(spec: LaunchSpec): Invocation;
  /** The arguments that bring a conversation back. They hold the prompt, unless it can be woken without one. */
  resume?(conversation: string, prompt: string, place: Pick<LaunchSpec, "cwd" | "home">): string[];
  /** For an engine without a terminal. It resolves once the engine answers; the first prompt then comes as a wake. */
  connect?(spec: LaunchSpec, outlet: DriverOutlet): Promise<Driver>;
}

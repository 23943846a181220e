// The fixed words in events. They stand apart from the schemas, which most programs never load.

/** The two actors that exist without being registered. */
export const DIRECTOR = "director";
export const SYSTEM = "system";

export const AGENT_STATUSES = ["idle", "working", "waiting", "offline"] as const;
export const MESSAGE_TYPES = ["note", "request", "result", "handoff", "cancel"] as const;
export const OUTCOMES = ["done", "progress", "decline"] as const;
/** Each of these, and each engine, has a folder of its name in src/harnesses. */
export const HARNESSES = ["claude-code", "codex", "opencode", "copilot", "pi", "gemini", "qwen", "cursor"] as const;
export const ENGINES = ["claude-code", "codex", "opencode", "copilot", "pi", "gemini", "reasonix", "zulu"] as const;
export const TRUST_LEVELS = ["unknown", "known", "mine", "blocked"] as const;
export const WAKE_PATHS = ["turn_end", "socket", "rewake", "queue", "plugin", "tmux", "http", "keys"] as const;
export const DEFERRALS = ["budget", "paused", "disabled", "interrupted", "harness_refuses", "input_not_empty"] as const;
export const SUBSCRIPTIONS = ["none", "active", "past_due", "canceled"] as const;

export type AgentStatus = (typeof AGENT_STATUSES)[number];
export type MessageType = (typeof MESSAGE_TYPES)[number];
export type Outcome = (typeof OUTCOMES)[number];
export type HarnessName = (typeof HARNESSES)[number];
export type EngineName = (typeof ENGINES)[number];
export type Trust = (typeof TRUST_LEVELS)[number];
export type WakePath = (typeof WAKE_PATHS)[number];
export type Deferral = (typeof DEFERRALS)[number];
export type Subscription = (typeof SUBSCRIPTIONS)[number];

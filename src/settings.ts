import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { PostbookError, quoted } from "./errors.js";
import { parseJsonc } from "./jsonc.js";

/** Every setting. Its default also gives its type, and no number may be negative. */
export const SETTINGS = {
  "wake.enabled": { default: true as boolean, about: "Wake new sessions when they are idle and mail arrives" },
  "wake.budget": { default: 60, about: "Wakes an hour for each agent, not counting the director's mail" },
  "stall.seconds": { default: 120, about: "How long an agent that owes work may be idle before it has stalled" },
  "stall.last_words": { default: true as boolean, about: "Keep and show what a stalled agent said last" },
  "changes.guard": {
    default: "stop" as "stop" | "warn" | "off",
    choices: ["stop", "warn", "off"],
    about: "Guards uncommitted work: stop, warn, or off to record nothing",
  },
  "notify.desktop": { default: true as boolean, about: "Show a desktop notification for each new need" },
  "notify.command": { default: "", about: "Run this shell command instead, with the need's header on its input" },
  "launch.env": { default: "", about: "More variables that launched agents get, separated by commas" },
  "swarm.workers": { default: 8, about: "Workers that may be running or waiting at once" },
  "swarm.depth": { default: 2, about: "How many levels of workers may stand under an orchestrator" },
  "hub.subscriptions": { default: false as boolean, about: "Serve an account only during its trial or subscription" },
  "hub.trial_days": { default: 14, about: "How long a trial lasts, from an account's first use" },
  "hub.upgrade_url": { default: "", about: "Where an account that is refused can subscribe" },
  "sealed.relay": { default: "", about: "The relay where agents claim sealed addresses; POSTBOOK_RELAY overrides it" },
  "sealed.poll": { default: 20, about: "Seconds between pick-ups of sealed mail; 0 leaves it to `sealed check`" },
};

export type SettingName = keyof typeof SETTINGS;
export type Settings = { [Name in SettingName]: (typeof SETTINGS)[Name]["default"] };

export function settingsPath(home: string): string {
  return join(home, "config.json");
}

export function requireSettingName(name: string): SettingName {
  if (Object.hasOwn(SETTINGS, name)) return name as SettingName;
  throw new PostbookError(
    "invalid_input",
    `There is no setting named ${quoted(name)}.`,
    `Choose from: ${Object.keys(SETTINGS).join(", ")}.`,
  );
}

const WANTED: Record<string, string> = {
  boolean: "true or false",
  number: "a whole number, 0 or more",
  string: "a text",
};

export function checkSetting(name: string, value: unknown): void {
  const { default: usual, choices }: { default: unknown; choices?: unknown[] } = SETTINGS[requireSettingName(name)];
  const isWhole = typeof value !== "number" || (Number.isInteger(value) && value >= 0);
  if (typeof value === typeof usual && isWhole && (choices?.includes(value) ?? true)) return;
  const wanted = choices ? `one of ${choices.join(", ")}` : WANTED[typeof usual];
  throw new PostbookError(
    "invalid_input",
    `${name} must be ${wanted}, and is ${JSON.stringify(value)}.`,
    `Set it with \`postbook config ${name} VALUE\`.`,
  );
}

/** A faulty line falls back to its default, so that a typing slip silences no agent. `doctor` names it. */
export function loadSettings(home: string): { settings: Settings; faults: PostbookError[] } {
  const path = settingsPath(home);
  const settings: Record<string, unknown> = Object.fromEntries(
    Object.entries(SETTINGS).map(([name, setting]) => [name, setting.default]),
  );
  const faults: PostbookError[] = [];
  const attempt = (work: () => void): void => {
    try {
      work();
    } catch (error) {
      faults.push(PostbookError.from(error));
    }
  };
  attempt(() => {
    const stored = existsSync(path) ? parseJsonc(readFileSync(path, "utf8"), path) : {};
    for (const [name, value] of Object.entries(stored)) {
      attempt(() => {
        checkSetting(name, value);
        settings[name] = value;
      });
    }
  });
  return { settings: settings as Settings, faults };
}

export function configuredRelay(home: string): string | undefined {
  return process.env.POSTBOOK_RELAY?.trim() || loadSettings(home).settings["sealed.relay"].trim() || undefined;
}

/** The MCP tools that a session gets unless it is told otherwise. */
export function defaultToolGroups(home: string): string[] {
  return ["mail", "files", "board", ...(configuredRelay(home) ? ["sealed"] : [])];
}

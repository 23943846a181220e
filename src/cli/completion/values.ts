import { existsSync } from "node:fs";
import { type Argument, type Command, Option } from "commander";
import { openDoor } from "../../bus/open-door.js";
import * as EVENTS from "../../events/catalog.js";
import { homePath } from "../../machine/paths.js";
import { listAgents } from "../../operations/catalog.js";
import { TOOL_GROUPS } from "../../operations/operation.js";
import { PROJECTIONS } from "../../projections/catalog.js";
import { SETTINGS } from "../../settings.js";
import { FILES } from "./scripts.js";

type Values = readonly string[] | (() => Promise<string[]>) | typeof FILES;

/** It asks as nobody's session, so that a Tab makes no home and no agent, and logs nothing. */
async function agentNames(): Promise<string[]> {
  if (!existsSync(homePath())) return [];
  const door = await openDoor();
  try {
    return (await door.call(listAgents, {}, { surface: "cli" })).agents.map(({ name }) => name);
  } finally {
    await door.close();
  }
}

const recipients = async (): Promise<string[]> => [...(await agentNames()), EVENTS.DIRECTOR];
const projections = PROJECTIONS.map(({ name }) => name);

/**
 * By the command and its flag or argument, or else by the placeholder alone. Most of these are not commander's
 * `choices`, which would refuse the other spellings that an operation accepts.
 */
export const VALUES: Record<string, Values> = {
  "<agent>": agentNames,
  "<agents>": agentNames,
  "<to>": recipients,
  "<file>": FILES,
  "<folder>": FILES,
  "<path>": FILES,
  "<paths>": FILES,
  "<engine>": EVENTS.ENGINES,
  "<harness>": EVENTS.HARNESSES,
  "<groups>": [...TOOL_GROUPS],
  "<projection>": projections,
  "<projections>": projections,
  "--as": recipients,
  "--agent": agentNames,
  "account subscription <status>": EVENTS.SUBSCRIPTIONS,
  "attach <name>": agentNames,
  "claim <name>": agentNames,
  "config <name>": Object.keys(SETTINGS),
  "handoff --files": FILES,
  "install --harness": [...EVENTS.HARNESSES, "all"],
  "log --type": Object.keys(EVENTS.EVENT_VERSIONS),
  "reassign <new>": agentNames,
  "reassign <old>": agentNames,
  "rename <name>": agentNames,
  "reply --outcome": EVENTS.OUTCOMES,
  "sealed send <to>": [],
  "sealed trust <level>": EVENTS.TRUST_LEVELS,
  "search --type": EVENTS.MESSAGE_TYPES,
  "send --type": EVENTS.MESSAGE_TYPES,
  "status <status>": EVENTS.AGENT_STATUSES,
  "stop <name>": agentNames,
  "uninstall --harness": [...EVENTS.HARNESSES, "all"],
  "watch --type": Object.keys(EVENTS.EVENT_VERSIONS),
};

function pathOf(command: Command): string[] {
  return command.parent ? [...pathOf(command.parent), command.name()] : [];
}

/** The keys that `VALUES` may have for a slot, the most particular first. */
export function keysOf(command: Command, slot: Option | Argument): string[] {
  const own = slot instanceof Option ? `--${slot.name()}` : `<${slot.name()}>`;
  const placeholder = slot instanceof Option ? (/<[^<>]*>/.exec(slot.flags) ?? []) : [];
  return [[...pathOf(command), own].join(" "), own, ...placeholder];
}

export async function valuesOf(command: Command, slot: Option | Argument): Promise<readonly string[] | typeof FILES> {
  const [values = []] = keysOf(command, slot).flatMap((key) => (VALUES[key] ? [VALUES[key]] : []));
  return slot.argChoices ?? (typeof values === "function" ? values() : values);
}

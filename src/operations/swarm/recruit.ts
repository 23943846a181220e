import type { Draft } from "../../events/event.js";
import * as roster from "../../projections/roster.js";
import { nameFromFolder } from "../agents/names.js";
import { setProfile } from "../agents/profile.js";
import { ensureAgent } from "../agents/register.js";
import type { DecisionContext } from "../context.js";
import { requireText } from "../mail/post.js";
import type { Role } from "./roles.js";

const ROLE_HEADING = "\n\n# Your role";

/** A new agent for a role, under a name that nobody has had. */
export function recruit(
  role: Role,
  wanted: string,
  context: DecisionContext,
): { id: string; name: string; drafts: Draft[] } {
  const name = nameFromFolder(wanted, role.name, (taken) => !!roster.byName(context.tables, taken));
  const { id, drafts } = ensureAgent(name, context);
  return {
    id,
    name,
    drafts: [...drafts, ...setProfile({ id, role: null, charter_seq: null }, { role: role.name }, context)],
  };
}

/** The mail that a recruit starts from: its task, its role's prompt, and the board keys that concern it. */
export function briefOf(task: string, role: Role, aboutKeys: string): string {
  return `${requireText("task", task).trim()}${ROLE_HEADING}\n\n${role.prompt}\n\n${aboutKeys}`;
}

export function isBriefFor(task: string, body: string | undefined): boolean {
  return body?.startsWith(`${task.trim()}${ROLE_HEADING}`) === true;
}

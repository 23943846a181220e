import { PostbookError } from "../../errors.js";
import type { Draft } from "../../events/event.js";
import { LIMITS } from "../../limits.js";
import type * as roster from "../../projections/roster.js";
import { requireAsSeen } from "../as-seen.js";
import type { DecisionContext } from "../context.js";
import { LABEL, OR_EMPTY, TEXT } from "../input/fields.js";
import { command } from "../operation.js";
import { type AgentView, agentView } from "./agent-view.js";
import { requireAgent } from "./names.js";
import { nextLabel, proseChange } from "./prose-change.js";

export const PROFILE_FIELDS = {
  role: { ...LABEL, ...OR_EMPTY, maxLength: LIMITS.nameCharacters },
  charter: { ...TEXT, ...OR_EMPTY, maxLength: LIMITS.charterCharacters },
} as const;

export function setProfile(
  agent: Pick<roster.Agent, "id" | "role" | "charter_seq">,
  given: { role?: string; charter?: string },
  { log }: DecisionContext,
): Draft[] {
  const role = nextLabel(given.role, agent.role);
  const charter = proseChange(given.charter, log.content(agent.charter_seq ?? 0)?.charter);
  if (role === agent.role && charter === "kept") return [];
  return [
    {
      type: "agent.profile_set",
      data: { agent: agent.id, role, charter },
      ...(charter === "set" && { content: { charter: given.charter?.trim() ?? "" } }),
    },
  ];
}

export const profile = command({
  name: "profile",
  description: "Show an agent's role and charter. The director can also set them; empty clears.",
  access: "anyone",
  fields: {
    agent: TEXT,
    ...PROFILE_FIELDS,
    if_role: { ...PROFILE_FIELDS.role, description: "Only if this is still its role" },
    if_charter: { ...PROFILE_FIELDS.charter, description: "Only if this is still its charter" },
  },
  required: ["agent"],

  decide(input, context): Draft[] {
    const agent = requireAgent(context.tables, input.agent);
    const charter = context.log.content(agent.charter_seq ?? 0)?.charter;
    requireAsSeen(input.if_role, agent.role ?? "", `The role of ${agent.name} has been changed meanwhile`);
    requireAsSeen(input.if_charter, charter ?? "", `The charter of ${agent.name} has been changed meanwhile`);
    const drafts = setProfile(agent, input, context);
    if (drafts.length === 0 || context.actor.kind === "director") return drafts;
    throw new PostbookError("forbidden", "Only the director sets roles and charters.", "Ask `director` by mail.");
  },

  result: (_events, { agent }, context): { agent: AgentView } => ({
    agent: agentView(requireAgent(context.tables, agent).id, context),
  }),
});

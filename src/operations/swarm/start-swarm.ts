import { type Draft, ofType } from "../../events/event.js";
import * as roster from "../../projections/roster.js";
import { nameFromFolder } from "../agents/names.js";
import { setProfile } from "../agents/profile.js";
import { ensureAgent } from "../agents/register.js";
import type { DecisionContext } from "../context.js";
import { FLAG, TEXT, TEXTS } from "../input/fields.js";
import { requireText } from "../mail/post.js";
import { command } from "../operation.js";
import { placeOfDirection, requireDirection } from "./directions.js";
import { type LaunchView, latestLaunchView } from "./launch-view.js";
import { ENGINE, requestLaunch, requireFolder } from "./request-launch.js";
import { planKeyOf } from "./results.js";
import { ORCHESTRATOR, type Role, requireRole } from "./roles.js";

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

export const startSwarm = command({
  name: "start_swarm",
  description: "Launch an orchestrator that plans a task and dispatches workers for it.",
  access: "director",
  fields: { task: TEXT, engine: ENGINE, command: TEXTS, cwd: TEXT, direction: TEXT, skip_permissions: FLAG },
  required: ["task"],
  usesPlace: () => "current",
  surveys: ({ cwd }) => ({ folders: cwd === undefined ? [] : [cwd], roles: true }),

  decide({ command, skip_permissions = false, ...input }, context): Draft[] {
    const role = requireRole(ORCHESTRATOR, context);
    const direction = input.direction === undefined ? undefined : requireDirection(input.direction, context);
    const place = direction ? placeOfDirection(direction, context) : requireFolder(input.cwd, context);
    const { id: agent, name, drafts } = recruit(role, direction ? `${direction.name}-lead` : ORCHESTRATOR, context);
    const task = `${requireText("task", input.task).trim()}\n\n# Your role\n\n${role.prompt}\n\nThe board key of your plan is ${planKeyOf(name)}.`;
    const engine = input.engine ?? (command?.length ? null : role.engine);
    const run_seq = context.log.head().seq;
    return [
      ...drafts,
      ...requestLaunch(
        { agent, engine, role: role.name, place, command, task, run_seq, skips_permissions: skip_permissions },
        context,
      ),
    ];
  },

  result: (events, _input, context): { launch: LaunchView } => ({
    launch: latestLaunchView(ofType(events, "launch.requested")[0]?.data.agent as string, context),
  }),
});

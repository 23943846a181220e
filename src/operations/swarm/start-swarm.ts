import { type Draft, ofType } from "../../events/event.js";
import { rememberedPlace } from "../agents/placement.js";
import { requireDirection } from "../directions/direction.js";
import { COMMAND, FLAG, PROSE, TEXT } from "../input/fields.js";
import { command } from "../operation.js";
import { type LaunchView, latestLaunchView } from "./launch-view.js";
import { briefOf, recruit } from "./recruit.js";
import { ENGINE, requestLaunch, requireFolder } from "./request-launch.js";
import { planKeyOf } from "./results.js";
import { ORCHESTRATOR, requireRole } from "./roles.js";

export const startSwarm = command({
  name: "start_swarm",
  description: "Launch an orchestrator that plans a task and dispatches workers for it.",
  access: "director",
  isLocalOnly: true,
  fields: { task: PROSE, engine: ENGINE, command: COMMAND, cwd: TEXT, direction: TEXT, skip_permissions: FLAG },
  required: ["task"],
  usesPlace: () => "current",
  surveys: ({ cwd }) => ({ folders: cwd === undefined ? [] : [cwd], roles: true }),

  decide({ command, skip_permissions = false, ...input }, context): Draft[] {
    const role = requireRole(ORCHESTRATOR, context);
    const direction = input.direction === undefined ? undefined : requireDirection(input.direction, context);
    const place = direction ? rememberedPlace(direction, context) : requireFolder(input.cwd, context);
    const { id: agent, name, drafts } = recruit(role, direction ? `${direction.name}-lead` : ORCHESTRATOR, context);
    const task = briefOf(input.task, role, `The board key of your plan is ${planKeyOf(name)}.`);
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

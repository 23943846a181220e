import { PostbookError } from "../../errors.js";
import { ENGINES } from "../../events/catalog.js";
import type { Draft } from "../../events/event.js";
import * as roster from "../../projections/roster.js";
import * as teams from "../../projections/teams.js";
import { requireAgent, tidyName } from "../agents/names.js";
import { ensureAgent } from "../agents/register.js";
import { COMMAND, FLAG, PROSE, TEXT } from "../input/fields.js";
import { command } from "../operation.js";
import { type LaunchView, latestLaunchView } from "./launch-view.js";
import { ENGINE, placeOfSlot, requestLaunch, requireFolder } from "./request-launch.js";

export const launch = command({
  name: "launch",
  description:
    "Have the server run an engine, or a plain command, as this agent. With an engine, command holds its extra arguments.",
  access: "director",
  isLocalOnly: true,
  fields: { name: TEXT, engine: ENGINE, command: COMMAND, cwd: TEXT, task: PROSE, skip_permissions: FLAG },
  required: ["name"],
  usesPlace: () => "current",
  surveys: ({ cwd }) => ({ folders: cwd === undefined ? [] : [cwd] }),
  settles: true,

  decide({ name, command, cwd, task, skip_permissions = false, ...input }, context): Draft[] {
    const { tables } = context;
    const slot = teams.slotOf(tables, roster.byName(tables, tidyName(name))?.id ?? "");
    const engine = input.engine ?? (command?.length ? null : ENGINES.find((known) => known === slot?.harness));
    if (engine === undefined)
      throw new PostbookError(
        "invalid_input",
        "There is nothing to run.",
        `Give a command after --, or with --harness one of: ${ENGINES.join(", ")}.`,
      );
    const { id: agent, drafts } = ensureAgent(name, context);
    const place = cwd === undefined && slot?.folder ? placeOfSlot(slot, context) : requireFolder(cwd, context);
    return [
      ...drafts,
      ...requestLaunch(
        { agent, engine, place, command, task: task?.trim(), skips_permissions: skip_permissions },
        context,
      ),
    ];
  },

  result: (_events, { name }, context): { launch: LaunchView } => ({
    launch: latestLaunchView(requireAgent(context.tables, name).id, context),
  }),
});

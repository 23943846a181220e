import { PostbookError } from "../../errors.js";
import { ENGINES, type EngineName } from "../../events/catalog.js";
import { type Draft, ofType } from "../../events/event.js";
import * as roster from "../../projections/roster.js";
import * as teams from "../../projections/teams.js";
import { requireAgent } from "../agents/names.js";
import type { LiveContext } from "../context.js";
import { FLAG, TEXT } from "../input/fields.js";
import { command } from "../operation.js";
import { resumableOf } from "../sessions/resumable.js";
import { requireSlotsAsSeen, SLOT_NAMES } from "../teams/slots-as-seen.js";
import { requireTeam } from "../teams/team.js";
import { isRunning, placeOfSlot, requestLaunch } from "./request-launch.js";
import { requestResume } from "./resume.js";

export interface PlannedSlot {
  name: string;
  engine: EngineName | null;
  folder: string | null;
  action: "launch" | "resume" | "running" | "lacks an engine" | "lacks a folder";
}

export function namesToStart(slots: PlannedSlot[]): string[] {
  return slots.filter(({ action }) => action === "launch" || action === "resume").map(({ name }) => name);
}

function planFor(slot: teams.Slot, resumes: boolean, context: LiveContext, launched: string[] = []): PlannedSlot {
  const name = roster.nameOf(context.tables, slot.agent);
  const engine = ENGINES.find((known) => known === slot.harness) ?? null;
  const wasRunning = !launched.includes(slot.agent) && isRunning(slot.agent, context);
  const last = resumes && !wasRunning ? resumableOf(slot.agent, context) : undefined;
  if (last?.isVouched) return { name, engine: last.engine, folder: last.folder, action: "resume" };
  const action = wasRunning ? "running" : !engine ? "lacks an engine" : slot.folder ? "launch" : "lacks a folder";
  return { name, engine, folder: slot.folder, action };
}

export const launchTeam = command({
  name: "launch_team",
  description:
    "Launch each of a team's slots that is not running, with resume in its last conversation. dry_run gives the plan alone.",
  access: "anyone",
  openTo: ["actor"],
  isLocalOnly: true,
  fields: {
    team: TEXT,
    dry_run: FLAG,
    skip_permissions: FLAG,
    resume: FLAG,
    if_slots: { ...SLOT_NAMES, description: "Only if these are still the slots that would start" },
  },
  required: ["team"],
  settles: true,

  decide({ dry_run, skip_permissions = false, resume = false, ...input }, context): Draft[] {
    const { tables, actor } = context;
    const team = requireTeam(input.team, tables);
    if (actor.kind !== "director" && (skip_permissions || resume || !teams.mayLaunch(tables, team.id, actor.id))) {
      throw new PostbookError(
        "forbidden",
        `The director has not allowed you to launch ${team.name}${skip_permissions || resume ? " like that" : ""}.`,
        `Ask for \`postbook team allow ${team.name} NAME\`.`,
      );
    }
    const plans = teams.slotsOf(tables, team.id).map((slot) => ({ slot, ...planFor(slot, resume, context) }));
    requireSlotsAsSeen(input.if_slots, namesToStart(plans), "The slots that would start");
    return plans.flatMap(({ slot, engine, action }) => {
      if (dry_run) return [];
      if (action === "resume") return requestResume(slot.agent, skip_permissions, context);
      return action === "launch"
        ? requestLaunch(
            { agent: slot.agent, engine, place: placeOfSlot(slot, context), skips_permissions: skip_permissions },
            context,
          )
        : [];
    });
  },

  result(events, { team, dry_run = false, resume = false }, context): { dry_run: boolean; slots: PlannedSlot[] } {
    const launched = ofType(events, "launch.requested").map(({ data }) => data.agent);
    return {
      dry_run,
      slots: teams
        .slotsOf(context.tables, requireTeam(team, context.tables).id)
        .map((slot) => planFor(slot, resume, context, launched))
        .sort((left, right) => left.name.localeCompare(right.name)),
    };
  },
});

export const allowLaunch = command({
  name: "allow_launch",
  description: "Let an external actor launch a team, or no longer. It gets no say in what is run.",
  access: "director",
  fields: { team: TEXT, actor: TEXT, allowed: FLAG },
  required: ["team", "actor"],

  decide({ allowed = true, ...input }, { tables }): Draft[] {
    const [team, actor] = [requireTeam(input.team, tables), requireAgent(tables, input.actor)];
    if (!actor.is_external)
      throw new PostbookError(
        "invalid_input",
        `${actor.name} is no external actor.`,
        "`postbook actor create` makes one.",
      );
    return allowed === teams.mayLaunch(tables, team.id, actor.id)
      ? []
      : [{ type: "team.launcher_set", data: { team: team.id, agent: actor.id, is_allowed: allowed } }];
  },

  result: (_events, { allowed = true }): { allowed: boolean } => ({ allowed }),
});

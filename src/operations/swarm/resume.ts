import { PostbookError } from "../../errors.js";
import type { EngineName } from "../../events/catalog.js";
import { type Draft, ofType } from "../../events/event.js";
import * as launches from "../../projections/launches.js";
import * as roster from "../../projections/roster.js";
import * as teams from "../../projections/teams.js";
import * as threads from "../../projections/threads.js";
import { refuseRetired, requireAgent } from "../agents/names.js";
import { rememberedPlace } from "../agents/placement.js";
import type { DecisionContext, LiveContext } from "../context.js";
import { FLAG, TARGETS } from "../input/fields.js";
import { command } from "../operation.js";
import { type Resumable, resumableOf } from "../sessions/resumable.js";
import { isRunning, requestLaunch } from "./request-launch.js";

export interface Conversation {
  agent: string;
  engine: EngineName;
  conversation: string;
  folder: string | null;
  open_work: number;
  team: string | null;
  /** It had its tools from a launch, and may have none without. */
  was_launched: boolean;
  /** `unvouched` began under an earlier release or in another home, so only a person may start it. */
  action: "resume" | "running" | "unvouched";
}

export const resume = command({
  name: "resume",
  description:
    "Launch again the conversations that had open work or a slot, or these agents'. dry_run only lists them.",
  access: "director",
  isLocalOnly: true,
  fields: { agents: TARGETS, dry_run: FLAG },
  settles: true,

  decide({ agents = [], dry_run }, context): Draft[] {
    const due = conversationsOf(agents, context).filter(([, { action }]) => action === "resume" && !dry_run);
    return due.flatMap(([id]) => requestResume(id, false, context));
  },

  result(events, { agents = [], dry_run = false }, context): { dry_run: boolean; conversations: Conversation[] } {
    const launched = ofType(events, "launch.requested").map(({ data }) => data.agent);
    return { dry_run, conversations: conversationsOf(agents, context, launched).map(([, view]) => view) };
  },
});

export function requestResume(agent: string, skips_permissions: boolean, context: DecisionContext): Draft[] {
  const { engine, conversation, folder } = resumableOf(agent, context) as Resumable & { folder: string };
  const known = roster.byId(context.tables, agent) as roster.Agent;
  const place = { ...rememberedPlace({ ...known, worktree: known.worktree ?? folder }, context), cwd: folder };
  return requestLaunch({ agent, engine, conversation, place, skips_permissions }, context);
}

function conversationsOf(names: string[], context: LiveContext, launched: string[] = []): [string, Conversation][] {
  const { tables } = context;
  const isWanted = ({ id, is_retired }: roster.Agent): boolean =>
    !is_retired && (!!teams.slotOf(tables, id) || threads.openWorkCount(tables, id) > 0);
  const agents =
    names.length > 0 ? names.map((name) => requireAgent(tables, name)) : roster.all(tables).filter(isWanted);
  return [...new Map(agents.map(({ id, name }) => [id, name]))].flatMap(([id, name]): [string, Conversation][] => {
    refuseRetired(id, tables);
    const found = resumableOf(id, context);
    const wasRunning = !launched.includes(id) && isRunning(id, context, { countsGuesses: false });
    if (names.length === 0 && (!found || wasRunning)) return [];
    if (!found) throw nothingToResume(name);
    const { engine, conversation, folder, isVouched, session } = found;
    const before = launches.lastBefore(tables, id, session.seq);
    const view: Conversation = {
      agent: name,
      engine,
      conversation,
      folder,
      open_work: threads.openWorkCount(tables, id),
      team: teams.teamOf(tables, id)?.name ?? null,
      was_launched: !!before && (before.exit?.seq ?? Number.POSITIVE_INFINITY) > session.seq,
      action: wasRunning ? "running" : isVouched ? "resume" : "unvouched",
    };
    return [[id, view]];
  });
}

function nothingToResume(name: string): PostbookError {
  return new PostbookError(
    "not_found",
    `${name} has had no conversation on this machine that Postbook can resume, so nothing was started.`,
    `Start a new one with \`postbook launch ${name} --harness NAME\`, or \`reassign\` its work.`,
  );
}

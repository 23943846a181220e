import { PostbookError } from "../../errors.js";
import { ENGINES, HARNESSES } from "../../events/catalog.js";
import type { Draft } from "../../events/event.js";
import * as roster from "../../projections/roster.js";
import * as sessions from "../../projections/sessions.js";
import * as teams from "../../projections/teams.js";
import { refuseRetired } from "../agents/names.js";
import { locateRepository } from "../agents/placement.js";
import { PROFILE_FIELDS, setProfile } from "../agents/profile.js";
import { ensureAgent } from "../agents/register.js";
import type { DecisionContext } from "../context.js";
import { LINE, TEXT } from "../input/fields.js";
import type { InputOf } from "../operation.js";

const SLOT_FIELDS = {
  name: TEXT,
  repo: LINE,
  ...PROFILE_FIELDS,
  harness: { type: "string", enum: [...new Set([...HARNESSES, ...ENGINES])] },
} as const;
export const SLOT = {
  type: "object",
  properties: SLOT_FIELDS,
  required: ["name"],
  additionalProperties: false,
} as const;
export type SlotInput = InputOf<typeof SLOT_FIELDS, "name">;

/** Sets the slots of one team in one decision, which cannot see its own events in the tables. */
export class SlotSetter {
  readonly drafts: Draft[] = [];
  readonly agents = new Set<string>();

  constructor(
    private readonly team: string,
    private readonly context: DecisionContext,
  ) {}

  /** What the input leaves out stays as it is. */
  set(input: SlotInput): void {
    const { tables } = this.context;
    const { id, drafts } = ensureAgent(input.name, this.context);
    const [agent, slot] = [roster.byId(tables, id), teams.slotOf(tables, id)];
    refuseRetired(id, tables);
    if (slot && slot.team !== this.team) {
      const other = teams.nameOf(tables, slot.team);
      throw new PostbookError(
        "name_taken",
        `${agent?.name} is already a slot of the team ${other}.`,
        `Choose another name, or run \`postbook team remove ${other} ${agent?.name}\` first.`,
      );
    }
    this.agents.add(id);
    this.drafts.push(...drafts, ...setProfile(agent ?? { id, role: null, charter_seq: null }, input, this.context));

    const given = input.repo?.trim() ? locateRepository(input.repo, this.context, this.drafts) : undefined;
    this.drafts.push(...(given?.drafts ?? []));
    const data = {
      team: this.team,
      agent: id,
      repository: given?.repository ?? slot?.repository ?? agent?.repository ?? null,
      folder: given ? given.folder : (slot?.folder ?? agent?.worktree ?? null),
      harness: input.harness ?? slot?.harness ?? null,
    };
    if (slot && Object.entries(data).every(([field, value]) => slot[field as keyof teams.Slot] === value)) return;
    this.drafts.push({ type: "team.slot_set", data });
    // An empty slot stands in its repository, so that mail to that audience waits for whoever fills it.
    if (given?.folder && sessions.openOf(tables, id).length === 0) {
      const { repository, folder: worktree, branch } = given;
      this.drafts.push({ type: "agent.moved", data: { agent: id, repository, worktree, branch } });
    }
  }
}

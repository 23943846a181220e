import { voucherFor } from "../../events/hash.js";
import * as launches from "../../projections/launches.js";
import * as sessions from "../../projections/sessions.js";
import type { Activity } from "../../store/activity.js";
import { requireAgent } from "../agents/names.js";
import { TEXT } from "../input/fields.js";
import { query } from "../operation.js";
import { resumableOf } from "../sessions/resumable.js";
import { isOwnLaunch } from "../swarm/voucher.js";

export interface AgentTerminal {
  agent: string;
  folder: string | null;
  /** These two are given only if this home has vouched for them. */
  is_launched: boolean;
  pane: Activity["pane"] | null;
  session: { harness: string; pid: number | null; is_elsewhere: boolean } | null;
  resumable: boolean;
}

export const findTerminal = query({
  name: "find_terminal",
  description: "Where an agent can be typed to. Of several sessions, it is one that is not at work.",
  access: "director",
  fields: { agent: TEXT },
  required: ["agent"],
  settles: true,
  isPassive: true,

  run(input, context): AgentTerminal {
    const { tables, presence, machineKey } = context;
    const { id, name, worktree } = requireAgent(tables, input.agent);
    const launch = launches.liveOf(tables, id);
    const held = sessions.openOf(tables, id);
    const inState = (states: RegExp): sessions.Session | undefined =>
      held.findLast((each) => states.test(presence.activityOf(each.id).state ?? ""));
    const session = inState(/asking|failed|interrupted/) ?? inState(/idle/) ?? held.at(-1);
    const { pane, pane_voucher } = presence.activityOf(session?.id ?? "");
    return {
      agent: name,
      folder: worktree,
      is_launched: !!launch?.process && isOwnLaunch(launch, context),
      pane: pane && pane_voucher === voucherFor([session?.id, pane], machineKey()) ? pane : null,
      session: session
        ? {
            harness: session.harness,
            pid: session.process?.pid ?? null,
            is_elsewhere: presence.isElsewhere(session.process),
          }
        : null,
      resumable: !session && !!resumableOf(id, context),
    };
  },
});

import { DIRECTOR } from "../../events/catalog.js";
import * as inbox from "../../projections/inbox.js";
import * as roster from "../../projections/roster.js";
import { presenceOf } from "../agents/agent-view.js";
import { query } from "../operation.js";
import { mapInSteps, type Steps } from "../steps.js";
import { messageAt } from "./message.js";

export interface Backlog {
  agent: string;
  online: boolean;
  unread: number;
  oldest_at: string;
}

export const backlog = query({
  name: "backlog",
  description: "Who has unread mail, and since when; the oldest first. It shows no message.",
  access: "anyone",
  openTo: ["session", "reader"],
  fields: {},
  isPassive: true,

  *run(_input, context): Steps<{ mailboxes: Backlog[] }> {
    const { tables } = context;
    const owners = [...roster.all(tables), roster.byId(tables, DIRECTOR) as roster.Agent];
    const mailboxes = yield* mapInSteps(owners, (agent): Backlog | [] => {
      const oldest = inbox.oldestUnreadSeq(tables, agent.id);
      if (oldest === undefined) return [];
      const { online } = presenceOf(agent, context);
      return {
        agent: agent.name,
        online,
        unread: inbox.unreadCount(tables, agent.id),
        oldest_at: messageAt(oldest, context).time,
      };
    });
    return { mailboxes: mailboxes.flat().sort((left, right) => (left.oldest_at < right.oldest_at ? -1 : 1)) };
  },
});

import * as inbox from "../../projections/inbox.js";
import { query } from "../operation.js";

export const unread = query({
  name: "unread",
  description: "How many messages you have not read.",
  access: "named",
  openTo: ["session", "actor", "account", "reader"],
  fields: {},
  isPassive: true,
  run: (_input, { tables, actor }): { unread: number } => ({ unread: inbox.unreadCount(tables, actor.id) }),
});

import type { Draft } from "../../events/event.js";
import { ADDRESSES, PRIORITY, PROSE, PROSE_LIST } from "../input/fields.js";
import { command } from "../operation.js";
import { needsPlace, resolveAddresses } from "./addresses.js";
import { post, requireText } from "./post.js";
import { SENDING } from "./sending.js";

export const request = command({
  ...SENDING,
  name: "request",
  description: "Ask for an answer or an action. It stays open until answered; pass its id to wait.",
  openTo: ["session", "actor", "account"],
  tool: { group: "mail", order: 6, effect: "sends", unlisted: ["priority"] },
  fields: { to: ADDRESSES, topic: PROSE, why: PROSE, files: PROSE_LIST, priority: PRIORITY },
  required: ["to", "topic"],
  usesPlace: ({ to }) => (needsPlace(to) ? "any" : undefined),

  decide({ to, topic, why, files, priority }, context): Draft[] {
    const fields = { topic: requireText("topic", topic), ...(why && { why }), ...(files && { files }) };
    return post(
      { to: resolveAddresses(to, context), type: "request", content: { request: fields }, priority },
      context,
    );
  },
});

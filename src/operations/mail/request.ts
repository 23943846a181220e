import type { Draft } from "../../events/event.js";
import { ADDRESSES, PRIORITY, PROSE, PROSE_LIST } from "../input/fields.js";
import { command } from "../operation.js";
import { HOLDING, postWork } from "../work/hold.js";
import { needsPlace } from "./addresses.js";
import { requireText } from "./post.js";
import { SENDING } from "./sending.js";

export const request = command({
  ...SENDING,
  name: "request",
  description: "Ask for an answer or for work. It stays open until answered.",
  openTo: ["session", "actor", "account"],
  tool: { group: "mail", order: 6, effect: "sends", unlisted: ["priority"] },
  fields: { to: ADDRESSES, topic: PROSE, why: PROSE, files: PROSE_LIST, ...HOLDING, priority: PRIORITY },
  required: ["to", "topic"],
  usesPlace: ({ to }) => (needsPlace(to) ? "any" : undefined),

  decide({ topic, why, files, priority, ...assignment }, context): Draft[] {
    const fields = { topic: requireText("topic", topic), ...(why && { why }), ...(files && { files }) };
    return postWork(assignment, { type: "request", content: { request: fields }, priority }, context);
  },
});

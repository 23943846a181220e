import type { HandoffFields } from "../../events/content.js";
import type { Draft } from "../../events/event.js";
import { catchUpOnChanges } from "../changes/keep-up.js";
import { withChangedFiles } from "../changes/pass-on.js";
import { offeredReservations } from "../files/handover.js";
import { PATHS } from "../files/patterns.js";
import { ADDRESSES, PRIORITY, PROSE, PROSE_LIST } from "../input/fields.js";
import { command } from "../operation.js";
import { resolveAddresses } from "./addresses.js";
import { post, requireText } from "./post.js";
import { SENDING } from "./sending.js";

const CHANGED_FILE = {
  type: ["string", "object"],
  properties: { path: PROSE, why: PROSE },
  required: ["path"],
  additionalProperties: false,
} as const;

export const handoff = command({
  ...SENDING,
  name: "handoff",
  description:
    "Pass work on, so that it can continue without you. Your branch, head, changed files and work item are added.",
  openTo: ["session", "actor", "account"],
  tool: { group: "mail", order: 7, effect: "sends", unlisted: ["priority"] },
  fields: {
    to: ADDRESSES,
    objective: PROSE,
    completed: PROSE_LIST,
    state: { ...PROSE, description: "Where things stand" },
    files: { ...PROSE_LIST, items: CHANGED_FILE, description: 'Each as "path: why it changed"' },
    verification: { ...PROSE, description: "What was run, with results" },
    blockers: PROSE_LIST,
    next_action: PROSE,
    reservations: { ...PATHS, description: "Paths you hold; they move on acceptance" },
    priority: PRIORITY,
  },
  required: ["to", "objective", "state", "verification", "next_action"],
  usesPlace: () => "current",
  surveys: ({ reservations }) => ({ paths: reservations }),
  prepare: catchUpOnChanges,

  decide(input, context): Draft[] {
    const fields: HandoffFields = {
      objective: requireText("objective", input.objective),
      completed: nonBlank(input.completed),
      state: requireText("state", input.state),
      files: withChangedFiles(
        (input.files ?? []).map(changedFile).filter(({ path }) => path !== ""),
        context,
      ),
      verification: requireText("verification", input.verification),
      blockers: nonBlank(input.blockers),
      next_action: requireText("next_action", input.next_action),
    };
    const to = resolveAddresses(input.to, context);
    const reservations = input.reservations?.length ? offeredReservations(input.reservations, context) : undefined;
    return post({ to, type: "handoff", content: { handoff: fields }, reservations, priority: input.priority }, context);
  },
});

function nonBlank(items: string[] = []): string[] {
  return items.filter((item) => item.trim() !== "");
}

function changedFile(file: string | { path: string; why?: string }): HandoffFields["files"][number] {
  if (typeof file !== "string") return { path: file.path.trim(), why: file.why?.trim() ?? "" };
  const [path = "", ...why] = file.split(": ");
  return { path: path.trim(), why: why.join(": ").trim() };
}

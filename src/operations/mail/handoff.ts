import type { HandoffFields } from "../../events/content.js";
import type { Draft } from "../../events/event.js";
import { catchUpOnChanges } from "../changes/keep-up.js";
import { withChangedFiles } from "../changes/pass-on.js";
import { offeredReservations } from "../files/handover.js";
import { PATHS } from "../files/patterns.js";
import { ADDRESSES, FLAG, PRIORITY, PROSE, PROSE_LIST } from "../input/fields.js";
import { command } from "../operation.js";
import { PREREQUISITES, postWork } from "../work/hold.js";
import { requireText } from "./post.js";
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
  description: "Assign new work, or pass yours on with its state and verification. after and any as in request.",
  openTo: ["session", "actor", "account"],
  tool: { group: "mail", order: 7, effect: "sends", unlisted: ["priority"] },
  fields: {
    to: ADDRESSES,
    objective: PROSE,
    completed: PROSE_LIST,
    state: PROSE,
    files: { ...PROSE_LIST, items: CHANGED_FILE, description: 'Each as "path: why it changed"' },
    verification: { ...PROSE, description: "What was run" },
    blockers: PROSE_LIST,
    next_action: PROSE,
    reservations: { ...PATHS, description: "Paths you hold; they move on acceptance" },
    after: PREREQUISITES,
    any: FLAG,
    priority: PRIORITY,
  },
  required: ["to", "objective"],
  usesPlace: () => "current",
  surveys: ({ reservations }) => ({ paths: reservations }),
  prepare: catchUpOnChanges,

  decide(input, context): Draft[] {
    const fields: HandoffFields = {
      objective: requireText("objective", input.objective),
      completed: nonBlank(input.completed),
      state: textIfGiven("state", input.state),
      files: withChangedFiles(
        (input.files ?? []).map(changedFile).filter(({ path }) => path !== ""),
        context,
      ),
      verification: textIfGiven("verification", input.verification),
      blockers: nonBlank(input.blockers),
      next_action: textIfGiven("next_action", input.next_action),
    };
    const reservations = input.reservations?.length ? offeredReservations(input.reservations, context) : undefined;
    return postWork(
      input,
      { type: "handoff", content: { handoff: fields }, reservations, priority: input.priority },
      context,
    );
  },
});

/** New work has no state yet. It is stored as empty, which older releases can show. */
function textIfGiven(field: string, text: string | undefined): string {
  return text === undefined ? "" : requireText(field, text);
}

function nonBlank(items: string[] = []): string[] {
  return items.filter((item) => item.trim() !== "");
}

function changedFile(file: string | { path: string; why?: string }): HandoffFields["files"][number] {
  if (typeof file !== "string") return { path: file.path.trim(), why: file.why?.trim() ?? "" };
  const [path = "", ...why] = file.split(": ");
  return { path: path.trim(), why: why.join(": ").trim() };
}

import type { Content, HandoffFields, RequestFields } from "../../events/content.js";
import { LIMITS } from "../../limits.js";
import { startOf } from "../fit.js";

export const ERASED = "[erased]";

/** Later lines are indented, so that a field's text cannot pass for another label. */
function indented(text: string): string {
  return text.trim().replace(/\r\n?|\n/g, "\n    ");
}

function field(label: string, value: string | string[]): string {
  if (typeof value === "string") return `${label}: ${indented(value)}`;
  if (value.length === 0) return `${label}: none`;
  return [`${label}:`, ...value.map((item) => `  - ${indented(item)}`)].join("\n");
}

/** Work that has been begun says also what there is none of. */
function handoffBody(handoff: HandoffFields): string {
  const fields = Object.entries({
    Objective: handoff.objective,
    Completed: handoff.completed,
    State: handoff.state,
    Files: handoff.files.map(({ path, why }) => (why ? `${path}: ${why}` : path)),
    Verification: handoff.verification,
    Blockers: handoff.blockers,
    "Next action": handoff.next_action,
  });
  return fields
    .filter(([, value]) => value.length > 0 || (Array.isArray(value) && handoff.state !== ""))
    .map(([label, value]) => field(label, value))
    .join("\n");
}

function requestBody({ topic, why, files }: RequestFields): string {
  return [topic, ...(why ? [field("Why", why)] : []), ...(files?.length ? [field("Files", files)] : [])].join("\n\n");
}

export function bodyOf(content: Content | undefined): string {
  if (content?.handoff) return handoffBody(content.handoff);
  if (content?.request) return requestBody(content.request);
  return content?.body ?? ERASED;
}

/** The first line, short enough to be a subject. */
export function headline(text: string): string {
  const [line = ""] = text
    .trimStart()
    .slice(0, LIMITS.subjectCharacters + 1)
    .split(/[\r\n]/);
  return line.length > LIMITS.subjectCharacters ? `${startOf(line, LIMITS.subjectCharacters - 1)}…` : line.trimEnd();
}

export function subjectOf(content: Content | undefined): string | undefined {
  const topic = content?.request?.topic ?? content?.handoff?.objective;
  return content?.subject ?? (topic === undefined ? undefined : headline(topic));
}

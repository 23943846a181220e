import type { ProseChange } from "../../events/catalog.js";

/** Absent keeps a text, and empty clears it. */
export function proseChange(given: string | undefined, current: string | undefined): ProseChange {
  if (given === undefined || given.trim() === (current ?? "")) return "kept";
  return given.trim() === "" ? "cleared" : "set";
}

/** The same for a label, which an event carries whole. */
export function nextLabel(given: string | undefined, current: string | null): string | null {
  return given === undefined ? current : given.trim() || null;
}

/** A work item may be written as its audience is, after `work:`. */
export function nextWorkItem(given: string | undefined, current: string | null): string | null {
  return nextLabel(given?.replace(/^\s*work:/i, ""), current);
}

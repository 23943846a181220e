import type { Diagnosis } from "../../doctor/doctor.js";
import { accent, bold, dim, good, warning } from "./style.js";
import { count, joined, wrapped } from "./words.js";

const MARKS = { ok: () => good("✓"), note: () => dim("•"), fault: () => warning("✗") };

export function renderDiagnosis({ findings }: Diagnosis): string {
  const width = Math.max(...findings.map(({ subject }) => subject.length)) + 2;
  const lines = findings.map(({ subject, status, detail, remedy }) =>
    joined(
      "\n",
      `${MARKS[status]()} ${bold(subject.padEnd(width))}${wrapped(detail, width + 2)}`,
      // A command that has been wrapped cannot be pasted.
      remedy && `${" ".repeat(width + 2)}→ ${accent(remedy)}`,
    ),
  );
  const faults = findings.filter(({ status }) => status === "fault").length;
  return `${lines.join("\n")}\n\n${faults > 0 ? warning(`${count(faults, "fault")}.`) : "No faults."}`;
}

import type { Diagnosis } from "../../doctor/doctor.js";
import { accent, bold, columns, dim, good, warning } from "./style.js";
import { count, indent, joined, wrapped } from "./words.js";

const MARKS = { ok: () => good("✓"), note: () => dim("•"), fault: () => warning("✗") };

/** A sentence is wrapped. A command is broken only after `&&`, so that it can still be pasted. */
function fitted(remedy: string, margin: number): string {
  if (remedy.endsWith(".")) return wrapped(remedy, margin);
  return margin + remedy.length <= columns() ? remedy : indent(remedy.replaceAll(" && ", " &&\n"), margin).trimStart();
}

export function renderDiagnosis({ findings, mended }: Diagnosis & { mended?: string[] | undefined }): string {
  const width = Math.max(...findings.map(({ subject }) => subject.length)) + 2;
  const lines = findings.map(({ subject, status, detail, remedy }) =>
    joined(
      "\n",
      `${MARKS[status]()} ${bold(subject.padEnd(width))}${wrapped(detail, width + 2)}`,
      remedy && `${" ".repeat(width + 2)}→ ${accent(fitted(remedy, width + 4))}`,
    ),
  );
  const faults = findings.filter(({ status }) => status === "fault").length;
  const done = mended?.length && `Mended ${count(mended.length, "file")}. Restart your sessions.`;
  return `${lines.join("\n")}\n\n${joined(" ", done, faults > 0 ? warning(`${count(faults, "fault")}.`) : "No faults.")}`;
}

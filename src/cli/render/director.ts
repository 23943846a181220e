import type { Reassigned } from "../../operations/agents/reassign.js";
import type { Retired } from "../../operations/agents/retire.js";
import { SETTINGS, type SettingName, type Settings } from "../../settings.js";
import { bold, dim } from "./style.js";
import { table } from "./table.js";
import { count, folder, joined, wrapped } from "./words.js";

export function renderReassigned({ from, to, messages, reservations, id }: Reassigned): string {
  if (id) return `${from} goes to ${bold(to)}.`;
  if (messages + reservations.length === 0) return `${from} has nothing open.`;
  return `${bold(to)} has taken over ${count(messages, "message")} and ${count(reservations.length, "reservation")} from ${from}, and is told.`;
}

export function renderRetired({ dry_run, retired }: Retired): string {
  if (retired.length === 0) return "Nobody to retire.";
  const busy = retired.filter(({ pending, reservations, unread }) => pending + reservations + unread > 0);
  const rows = busy.map(({ name, pending, reservations, unread }) => [
    name,
    ...[pending, reservations, unread].map(String),
  ]);
  return joined(
    "\n\n",
    wrapped(
      `${dry_run ? "Would retire" : "Retired"} ${count(retired.length, "agent")}: ${retired.map(({ name }) => name).join(", ")}.`,
    ),
    rows.length > 0 && table(["AGENT", "WORK CLOSED", "RESERVATIONS FREED", "MAIL LEFT UNREAD"], rows).join("\n"),
    dim(
      dry_run
        ? "Nothing was changed. `postbook reassign OLD NEW` would save an agent's work."
        : "`postbook retire --undo NAME` brings one back.",
    ),
  );
}

export function renderSettings({ file, settings }: { file: string; settings: Settings }): string {
  const lines = Object.entries(settings).map(
    ([name, value]) => `${bold(name)} = ${JSON.stringify(value)}\n  ${dim(SETTINGS[name as SettingName].about)}`,
  );
  return `${lines.join("\n")}\n\n${dim(`They are kept in ${folder(file)}.`)}`;
}

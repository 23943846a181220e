import type { BoardReading } from "../../operations/board/board-read.js";
import type { Written } from "../../operations/board/board-write.js";
import { startOf } from "../../operations/fit.js";
import { bold, dim } from "./style.js";
import { table } from "./table.js";
import { ago, joined, oneLine } from "./words.js";

const PREVIEW_CHARACTERS = 36;

export function renderWritten({ key, version, deleted, notified }: Written): string {
  return joined(
    " ",
    deleted ? `${bold(key)} is deleted.` : `${bold(key)} is at version ${version}.`,
    notified.length > 0 && `Told ${notified.join(", ")}.`,
  );
}

function preview(value: string | null): string {
  if (value === null) return dim("deleted");
  const line = oneLine(value.trim());
  return line.length > PREVIEW_CHARACTERS ? `${startOf(line, PREVIEW_CHARACTERS - 1)}…` : line;
}

export function renderEntries({ entries = [], next_cursor }: BoardReading): string {
  if (entries.length === 0) return "No keys here. `postbook board write KEY VALUE` sets one.";
  const rows = entries.map(({ key, version, writer, written_at, value }) => [
    bold(key),
    String(version),
    writer,
    ago(written_at),
    preview(value),
  ]);
  return joined(
    "\n",
    ...table(["KEY", "VERSION", "BY", "WHEN", "VALUE"], rows),
    next_cursor && dim(`There are more; continue with --cursor=${next_cursor}`),
  );
}

export function renderWatching({ watching }: { watching: string[] }): string {
  return watching.length > 0 ? `Watching ${watching.join(", ")}.` : "Watching nothing in this scope.";
}

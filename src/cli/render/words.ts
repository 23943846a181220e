import { homedir } from "node:os";
import { spanOf } from "../../operations/input/time.js";
import { shortId } from "../../projections/threads.js";
import { accent, columns } from "./style.js";

export { count } from "../../phrases.js";

export function id(whole: string): string {
  return accent(shortId(whole));
}

export function oneLine(text: string): string {
  return text.replace(/\s+/g, (space) => (space.includes("\n") ? " " : space.replaceAll("\t", " ")));
}

export function indent(text: string, spaces: number): string {
  return text.replace(/(^|\n)(?!\n|$)/g, `$1${" ".repeat(spaces)}`);
}

/** Joins the parts that are there. */
export function joined(separator: string, ...parts: (string | false | null | undefined | 0)[]): string {
  return parts.filter(Boolean).join(separator);
}

export function ago(time: string): string {
  const elapsed = Date.now() - Date.parse(time);
  return elapsed < 60_000 ? "just now" : `${spanOf(elapsed)} ago`;
}

/** Local time, as in `03-01 14:02:07`. */
export function clockTime(time: string): string {
  const moment = new Date(time);
  return new Date(moment.getTime() - moment.getTimezoneOffset() * 60_000).toISOString().slice(5, 19).replace("T", " ");
}

export function folder(path: string): string {
  const home = homedir();
  return oneLine(`${path}/`.startsWith(`${home}/`) ? `~${path.slice(home.length)}` : path);
}

export function until(time: string): string {
  return `${spanOf(Date.parse(time) - Date.now())} left`;
}

const FEWEST_COLUMNS = 20;

/** Breaks prose to fit a narrow terminal. The first line starts at `margin`, and the others are indented to it. */
export function wrapped(text: string, margin = 0): string {
  const width = Math.max(FEWEST_COLUMNS, columns() - margin);
  return indent(text.replace(new RegExp(`(?=.{${width + 1}})(.{1,${width}}) `, "g"), "$1\n"), margin).trimStart();
}

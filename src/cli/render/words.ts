import { homedir } from "node:os";
import { shortId } from "../../projections/threads.js";
import { accent } from "./style.js";

export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? "" : "s"}`;
}

export function id(whole: string): string {
  return accent(shortId(whole));
}

export function oneLine(text: string): string {
  return text.replace(/\s*\n\s*|\t/g, " ");
}

export function indent(text: string, spaces: number): string {
  return text.replace(/(^|\n)(?!\n|$)/g, `$1${" ".repeat(spaces)}`);
}

/** Joins the parts that are there. */
export function joined(separator: string, ...parts: (string | false | null | undefined | 0)[]): string {
  return parts.filter(Boolean).join(separator);
}

export function span(milliseconds: number): string {
  const minutes = Math.round(milliseconds / 60_000);
  if (milliseconds < 60_000) return `${Math.max(0, Math.round(milliseconds / 1000))}s`;
  if (minutes < 90) return `${minutes}m`;
  return minutes < 48 * 60 ? `${Math.round(minutes / 60)}h` : `${Math.round(minutes / (24 * 60))}d`;
}

export function ago(time: string): string {
  const elapsed = Date.now() - Date.parse(time);
  return elapsed < 60_000 ? "just now" : `${span(elapsed)} ago`;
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

import { structuredPatch } from "diff";
import type { Failure } from "../../errors.js";
import { HARNESSES, type HarnessName } from "../../events/catalog.js";
import { count } from "../../phrases.js";
import { isPresent, SETUPS } from "../catalog.js";
import { type Outcome, type SetupState, snippetsOf, stateOf, withEarlierOptions } from "./install.js";
import type { FileChange } from "./plan.js";

export interface HarnessState {
  harness: HarnessName;
  title: string;
  present: boolean;
  state: SetupState | "unreadable";
  snippets: { path: string; text: string }[];
}

/** An outcome with the changed lines in place of the files' texts, which may hold other programs' secrets. */
export interface Preview extends Omit<Outcome, "changes" | "error"> {
  changes: { path: string; lines: string[]; backup?: string }[];
  /** Why the harness was left alone. */
  fault?: Failure["error"];
}

export function harnessStates(home: string): HarnessState[] {
  return HARNESSES.map((harness) => {
    const target = withEarlierOptions({ harness }, home);
    const known = {
      harness,
      title: SETUPS[harness].title,
      present: isPresent(harness),
      snippets: snippetsOf(target, home),
    };
    try {
      return { ...known, state: stateOf(target, home) };
    } catch {
      return { ...known, state: "unreadable" };
    }
  });
}

/** Each starts with `+` or `-`, apart from the one that stands for a whole plugin. */
export function changedLines({ path, before, after }: FileChange): string[] {
  if (/\.m?js$/.test(path))
    return [after ? `Postbook's plugin, ${count(after.split("\n").length, "line")}` : "removed"];
  const lines = structuredPatch("", "", before, after, "", "", { context: 0 }).hunks.flatMap((hunk) => hunk.lines);
  // A line that only gains or loses its comma is not news, and may hold another program's key.
  const bare = (line: string): string =>
    line
      .slice(1)
      .replace(/,(?=\s*\/\/|\r?$)/, "")
      .trimEnd();
  const isTwin = (line: string, other: string): boolean =>
    other[0] !== line[0] && other.slice(1) !== line.slice(1) && bare(other) === bare(line);
  return lines.filter(
    (line) => !line.startsWith("\\") && !(line.includes('"') && lines.some((other) => isTwin(line, other))),
  );
}

export function previewOf({ changes, error, ...outcome }: Outcome): Preview {
  return {
    ...outcome,
    changes: changes.map((change) => ({
      path: change.path,
      lines: changedLines(change),
      ...(change.backup && { backup: change.backup }),
    })),
    ...(error && { fault: error }),
  };
}

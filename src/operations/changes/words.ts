import { join } from "node:path";
import type { Draft } from "../../events/event.js";
import { harmlessJson } from "../../harmless.js";
import { LIMITS } from "../../limits.js";
import type { Lines } from "../../machine/trial-merge.js";
import { someOf } from "../../phrases.js";
import * as roster from "../../projections/roster.js";
import type { Context } from "../context.js";
import { notice } from "../mail/notice.js";

const SAID_PATHS = 5;
const SAID_CHARACTERS = 100;
const SAID_RANGES = 3;

/** A file, and what is said of it besides its name. */
export interface Mentioned {
  path: string;
  detail?: string;
}

/** A name is another agent's text, so a hook quotes it and cuts it short. Its end says the most. */
export function quotedName(name: string): string {
  return harmlessJson(name.length > SAID_CHARACTERS ? `…${name.slice(1 - SAID_CHARACTERS).toWellFormed()}` : name);
}

export function namedFiles(files: Mentioned[]): string {
  return someOf(files, SAID_PATHS, ({ path, detail = "" }) => quotedName(path) + detail);
}

export function linesText(ranges: Lines[]): string {
  const listed = someOf(ranges, SAID_RANGES, ([first, last]) => (first === last ? `${first}` : `${first}-${last}`));
  return listed && ` (${/^\d+$/.test(listed) ? "line" : "lines"} ${listed})`;
}

export function namesOf(agents: string[], { tables }: Pick<Context, "tables">): string {
  const names = someOf([...new Set(agents)], SAID_PATHS, (agent) => roster.nameOf(tables, agent));
  return names.replace(/, ([^ ]+)$/, " and $1");
}

/** From the root of the agent's own worktree, and in full where the file lies in another. */
export function pathFor(agent: string | null, worktree: string, path: string, { tables }: Context): string {
  return agent === null || roster.fieldOf(tables, agent, "worktree") === worktree ? path : join(worktree, path);
}

interface FilesNotice {
  to: string;
  subject: string;
  files: Mentioned[];
  /** The sentences that a hook says, around the files' names. */
  text(files: string): string;
  wakes?: boolean;
}

/** If what a hook says of it leaves anything out, its body has every file in full. */
export function filesNotice({ to, subject, files, text, wakes }: FilesNotice): Draft {
  const isWhole = files.length <= SAID_PATHS && files.every(({ path }) => path.length <= SAID_CHARACTERS);
  const listed = files.slice(0, LIMITS.reservedPaths).map(({ path, detail = "" }) => harmlessJson(path) + detail);
  const more = files.length > listed.length ? [`and ${files.length - listed.length} more`] : [];
  const said = text(namedFiles(files));
  const body = [said, ...(isWhole ? [] : ["", ...listed, ...more])].join("\n");
  return notice("files", [to], subject, body, { said, ...(!wakes && { quiet: true }) });
}

/** Lists that one event each can hold. */
export function inParts<Item>(items: Item[]): Item[][] {
  const size = LIMITS.listItems;
  return Array.from({ length: Math.ceil(items.length / size) }, (_, part) =>
    items.slice(part * size, (part + 1) * size),
  );
}

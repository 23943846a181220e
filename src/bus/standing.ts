import { existsSync } from "node:fs";
import { rootAbove } from "../machine/jujutsu.js";
import { NOWHERE } from "../machine/nowhere.js";
import { resolveTyped, throughLinks } from "../machine/paths.js";
import type { Caller } from "./caller.js";
import type { Admitted, Runtime } from "./runtime.js";
import { type Surveyed, survey } from "./survey.js";

/** What the store knows of where the caller is. */
export interface Remembered {
  agentWorktree: string | null | undefined;
  /** Where the session's hooks last said that it works. */
  sessionWorktree: string | undefined;
  isHooked: boolean;
}

interface Standing extends Remembered {
  caller: Caller;
  freshness: "current" | "any";
  surveys: Surveyed | undefined;
}

/** Where the caller stands, and what lies at the paths that it has named. */
export async function stand(runtime: Runtime, standing: Standing): Promise<Pick<Admitted, "place" | "survey">> {
  const { caller, freshness, surveys, isHooked } = standing;
  const isProjectUnknown = caller.project === "unknown" && !isHooked;
  const folder = (isProjectUnknown && checkoutNamedIn(surveys)) || (await folderOf(runtime, standing));
  const place = folder === undefined || caller.isElsewhere ? NOWHERE : await runtime.locate(folder, freshness);
  const found = surveys && (await survey(surveys, place, (other) => runtime.locate(other, "current")));
  return { place, survey: found && { ...found, isProjectUnknown } };
}

async function folderOf(
  runtime: Runtime,
  { caller, agentWorktree, sessionWorktree }: Standing,
): Promise<string | undefined> {
  const own = caller.cwd ?? agentWorktree ?? (caller.proven ? undefined : process.cwd());
  if (own === undefined || caller.surface !== "mcp" || !sessionWorktree || !existsSync(sessionWorktree)) return own;
  // A server stays where it was started, when its session moves on.
  return (await runtime.locate(own, "any")).worktree === sessionWorktree ? own : sessionWorktree;
}

function checkoutNamedIn({ paths = [] }: Surveyed = {}): string | undefined {
  const absolute = paths.find((path) => /^\s*[/~]/.test(path));
  return absolute && rootAbove(throughLinks(resolveTyped("/", absolute)));
}

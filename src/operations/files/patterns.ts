import { relative } from "node:path";
import { PostbookError, quoted } from "../../errors.js";
import type { Pattern } from "../../events/catalog.js";
import { BELOW, expansionsOf, type Glob, literal, parseExpansion } from "../../globs/glob.js";
import { overlap } from "../../globs/overlap.js";
import { LIMITS } from "../../limits.js";
import type { ReservedPattern } from "../../projections/reservations.js";
import type { Context, ResolvedPath, Survey } from "../context.js";
import { LABEL } from "../input/fields.js";

export const PATHS = {
  type: "array",
  items: { ...LABEL, minLength: 1, maxLength: LIMITS.lineCharacters },
  maxItems: LIMITS.reservedPaths,
} as const;

const REMEMBERED_GLOBS = 10_000;
const parsed = new Map<string, Glob>();

/** The path from the worktree's root. Undefined if it leads outside. */
function insideWorktree(absolute: string, worktree: string): string | undefined {
  const path = relative(worktree, absolute).normalize("NFC");
  return `${path}/`.startsWith("../") ? undefined : path;
}

/** What a caller typed, as a pattern from the repository's root. */
export function patternOf(typed: string, { survey }: Context): Pattern {
  const { absolute, worktree, exact } = (survey as Survey).paths.get(typed) as ResolvedPath;
  const path = insideWorktree(absolute, worktree);
  const invalid = (cause: string, hint: string): PostbookError =>
    new PostbookError("invalid_input", `${quoted(typed)} ${cause}.`, hint);

  if (typed.trim() === "") throw invalid("is empty", "Give a path or a glob; . is the whole folder.");
  if (survey?.isProjectUnknown && !/^\s*[/~]/.test(typed))
    throw invalid(
      "is relative, and this client has not said where its project is",
      "Give the absolute path, or set POSTBOOK_PROJECT in the client's entry for Postbook.",
    );
  if (path === undefined) throw invalid(`is outside this repository (${worktree})`, "Give a path inside it.");
  if (path === "") return { path: "**" };
  if (exact && !/[*?]/.test(path)) return { path, exact };
  if (path.includes("\\")) throw invalid("has a backslash", "Separate folders with /. Write a literal star as [*].");
  // Resolving the path has already torn apart any braces that held `..`.
  const climbsInBraces = /\{[^}]*\.\.\//.test(typed);
  if (climbsInBraces || expansionsOf(path).some((expansion) => /(^|\/)\.{0,2}(\/|$)/.test(expansion))) {
    throw invalid("has braces that give an empty name, . or ..", "List those paths one by one.");
  }
  // `src/*/` means those folders, and so what is in them.
  return { path: /[*?].*\/\s*$/.test(typed) && !path.endsWith("**") ? `${path}/**` : path };
}

export function patternsOf(typed: string[], context: Context): Pattern[] {
  return [...new Map(typed.map((text) => patternOf(text, context)).map((pattern) => [pattern.path, pattern])).values()];
}

function parse({ path, exact }: ReservedPattern): Glob {
  const withAllBelow = (plain: string): Glob => [literal(plain), [...literal(plain), ...BELOW]];
  if (exact) return exact === "file" ? [literal(path)] : withAllBelow(path);
  return expansionsOf(path).flatMap((expansion) => [
    ...(/[*?]/.test(expansion) ? [] : withAllBelow(expansion)),
    ...(/[*?[]/.test(expansion) ? [parseExpansion(expansion)] : []),
  ]);
}

/** Parsing costs far more than comparing, and every call meets the same reservations again. */
export function globOf(pattern: ReservedPattern): Glob {
  const key = `${pattern.exact ?? "glob"}:${pattern.path}`;
  let glob = parsed.get(key);
  if (!glob) {
    if (parsed.size >= REMEMBERED_GLOBS) parsed.clear();
    glob = parse(pattern);
    parsed.set(key, glob);
  }
  return glob;
}

/** A path that both cover, if there is one. */
export function commonPath(left: ReservedPattern, right: ReservedPattern): string | undefined {
  return overlap(globOf(left), globOf(right));
}

import { relative } from "node:path";
import { PostbookError, quoted } from "../../errors.js";
import type { Pattern } from "../../events/catalog.js";
import { expansionsOf } from "../../globs/glob.js";
import { LIMITS } from "../../limits.js";
import { normalize } from "../../normalize.js";
import type { Context, ResolvedPath, Survey } from "../context.js";
import { LABEL } from "../input/fields.js";

export const PATHS = {
  type: "array",
  items: { ...LABEL, minLength: 1, maxLength: LIMITS.lineCharacters },
  maxItems: LIMITS.reservedPaths,
} as const;

/** The path from the worktree's root. Undefined if it leads outside. */
function insideWorktree(absolute: string, worktree: string): string | undefined {
  const path = normalize(relative(worktree, absolute), "NFC");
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
      "Give the absolute path, or set POSTBOOK_PROJECT in the client's entry for Postbook to a folder that exists.",
    );
  if (path === undefined) throw invalid(`is outside this repository (${worktree})`, "Give a path inside it.");
  if (path === "") return { path: "**" };
  if (exact && !/[*?]/.test(path)) return { path, exact };
  if (path.includes("\\")) throw invalid("has a backslash", "Separate folders with /. Write a literal star as [*].");
  // Resolving the path has already torn apart any braces that held `..`.
  const climbsInBraces = typed.split("}").some((part) => /^[^{]*\{.*\.\.\//s.test(part));
  if (climbsInBraces || expansionsOf(path).some((expansion) => /(^|\/)\.{0,2}(\/|$)/.test(expansion))) {
    throw invalid("has braces that give an empty name, . or ..", "List those paths one by one.");
  }
  // `src/*/` means those folders, and so what is in them.
  return { path: /[*?]/.test(typed) && typed.trimEnd().endsWith("/") && !path.endsWith("**") ? `${path}/**` : path };
}

export function patternsOf(typed: string[], context: Context): Pattern[] {
  return [...new Map(typed.map((text) => patternOf(text, context)).map((pattern) => [pattern.path, pattern])).values()];
}

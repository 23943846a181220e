// What would go with a worktree although `git status` shows nothing.
import { lstatSync } from "node:fs";
import { join } from "node:path";
import { isGuardsOwn } from "../../machine/git-hooks/worktree-guard.js";
import { gitFields, gitLine } from "../../machine/worktree.js";
import { hasUnpushed, nestedIn } from "./nested.js";

const IGNORED = ["ls-files", "--others", "--ignored", "--exclude-standard", "--directory", "--no-empty-directory"];
/** How `ls-files -v` marks a file under `--skip-worktree` or `--assume-unchanged`. */
const UNWATCHED = /^[Sa-z]/;

async function unwatchedEdits(checkout: string): Promise<string[]> {
  const files = (await gitFields(checkout, ["ls-files", "-v", "--stage", "-z"]))
    .filter((entry) => UNWATCHED.test(entry))
    .map((entry) => ({ blob: entry.split(" ")[2], path: entry.slice(entry.indexOf("\t") + 1) }))
    .filter(({ path }) => lstatSync(join(checkout, path), { throwIfNoEntry: false })?.isFile());
  if (files.length === 0) return [];
  const input = files.map(({ path }) => `${JSON.stringify(path)}\n`).join("");
  const blobs = (await gitLine(checkout, ["hash-object", "--stdin-paths"], { input })).split("\n");
  return files.filter(({ blob }, index) => blob !== blobs[index]).map(({ path }) => path);
}

/** A submodule is named as a whole if it has commits or stashes of its own. */
export async function unkeptIn(checkout: string): Promise<string[]> {
  const ignored = (await gitFields(checkout, [...IGNORED, "-z"])).filter((path) => !isGuardsOwn(`${checkout}/${path}`));
  const paths = [...ignored, ...(await unwatchedEdits(checkout))];
  for (const path of await nestedIn(checkout)) {
    const nested = join(checkout, path);
    const hasOwnCommits = await hasUnpushed(nested, "HEAD", "--glob=refs/stash*", "--branches");
    paths.push(...(hasOwnCommits ? [""] : await unkeptIn(nested)).map((inside) => `${path}/${inside}`));
  }
  return paths;
}

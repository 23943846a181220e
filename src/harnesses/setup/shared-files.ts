// Two set-ups can have a part in one file: two harnesses read a project's .mcp.json, and a user may link two files.

import { PostbookError } from "../../errors.js";
import { filesOf, SETUPS } from "../catalog.js";
import { isSameFile } from "./links.js";
import { isSameTarget, readManifest } from "./manifest.js";
import type { ManagedFile, Target } from "./setup.js";

function recordedBesides(targets: Target[], home: string): Target[] {
  return readManifest(home).targets.filter((other) => !targets.some((target) => isSameTarget(other, target)));
}

/** A file stays until the last set-up that has a part in it goes. `alongside` are those that go in the same run. */
export function unsharedFiles(target: Target, home: string, alongside: Target[] = []): ManagedFile[] {
  const shared = recordedBesides([target, ...alongside], home).flatMap((other) => filesOf(other, home));
  return filesOf(target, home).filter(({ path }) => !shared.some((other) => isSameFile(other.path, path)));
}

/** The two names of a file in which each of these set-ups would write over the other's entries. */
function contestedFile(target: Target, other: Target, home: string): [string, string] | undefined {
  const [ours, theirs] = [filesOf(target, home), filesOf(other, home)];
  for (const { path } of ours) {
    const same = theirs.find((file) => isSameFile(file.path, path));
    if (!same) continue;
    const added = (files: ManagedFile[], text: string): string =>
      files.filter((file) => isSameFile(file.path, path)).reduce((edited, file) => file.add(edited), text);
    const both = added(theirs, added(ours, ""));
    if (added(ours, both) !== both) return [path, same.path];
  }
  return undefined;
}

export function refuseContestedFile(target: Target, home: string): void {
  for (const other of recordedBesides([target], home)) {
    const [ours, theirs] = contestedFile(target, { ...other, tools: target.tools }, home) ?? [];
    if (!ours) continue;
    throw new PostbookError(
      "invalid_input",
      `${ours} and ${theirs} are one file, and ${SETUPS[target.harness].title} needs other entries in it than ${SETUPS[other.harness].title}.`,
      "Replace the link with a copy, or keep Postbook in only one of the two.",
    );
  }
}

/** One server entry offers one set of tools, so a set-up that shares it takes those that were asked for last. */
export function withToolsOf(target: Target, other: Target, home: string): Target {
  return contestedFile(target, other, home) ? { ...other, tools: target.tools } : other;
}

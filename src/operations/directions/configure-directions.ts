// The commands are the director's and this machine's. They are never in the log, so nothing in it can choose what runs.
import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { PostbookError } from "../../errors.js";
import { parseJsonc } from "../../jsonc.js";
import { checkoutAbove, resolveTyped, throughLinks } from "../../machine/paths.js";
import { commonFolderOf } from "../../machine/worktree.js";
import { OR_EMPTY, TEXT } from "../input/fields.js";
import { action } from "../operation.js";

export interface Commands {
  check: string | null;
  setup: string | null;
}

/** By git's common folder, which a repository's worktrees share. */
type Chosen = Record<string, Partial<Commands> | undefined>;

function pathIn(home: string): string {
  return join(home, "directions.json");
}

function readAll(home: string): Chosen {
  const path = pathIn(home);
  return existsSync(path) ? (parseJsonc(readFileSync(path, "utf8"), path) as Chosen) : {};
}

function keyOf(folder: string): string {
  const common = commonFolderOf(checkoutAbove(throughLinks(folder)) ?? folder);
  if (common) return throughLinks(common);
  throw new PostbookError("invalid_input", `${folder} is not in a git repository.`, "Run this inside the repository.");
}

export function commandsFor(folder: string, home: string): Commands {
  const { check = null, setup = null } = readAll(home)[keyOf(folder)] ?? {};
  if ([check, setup].every((line) => line === null || typeof line === "string")) return { check, setup };
  throw new PostbookError(
    "invalid_input",
    `A command in ${pathIn(home)} is not a text.`,
    "Mend it, or set both with `postbook direction configure`.",
  );
}

export const configureDirections = action({
  name: "configure_directions",
  description: "Choose the check and the set-up of the repository at {cwd}, on this machine. An empty one is removed.",
  access: "director",
  isLocalOnly: true,
  fields: { cwd: TEXT, check: { ...TEXT, ...OR_EMPTY }, setup: { ...TEXT, ...OR_EMPTY } },
  required: ["cwd"],

  async run({ cwd, ...given }, { home }): Promise<Commands> {
    const folder = resolveTyped(homedir(), cwd);
    const changes = Object.entries(given).map(([name, line]) => [name, line.trim() || undefined]);
    if (changes.length > 0) {
      const [all, key] = [readAll(home), keyOf(folder)];
      const chosen = { ...all, [key]: { ...all[key], ...Object.fromEntries(changes) } };
      await writeFileAtomic(pathIn(home), `${JSON.stringify(chosen, null, 2)}\n`, { mode: 0o600 });
    }
    return commandsFor(folder, home);
  },
});

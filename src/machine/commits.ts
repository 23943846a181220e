import { gitFields, gitLine, literalPathspec } from "./worktree.js";

const SEARCHED_COMMITS = 200;
const HEADING = /^\n?\/([0-9a-f]+) (.*)$/s;

export interface Commit {
  /** Shortened. */
  id: string;
  subject: string;
  paths: string[];
  /** The worktree's HEAD does not have it. */
  isLacking: boolean;
}

interface Span {
  time: string;
  /** Where the worktree stood then. A commit's time is only to the second. */
  head: string | undefined;
}

/** What has been committed under these paths since then, on any branch or worktree of this clone. Newest first. */
export async function commitsSince(worktree: string, { time, head }: Span, paths: string[]): Promise<Commit[]> {
  const since = [`--since=${time.slice(0, 19)}Z`, `--max-count=${SEARCHED_COMMITS}`, "--no-merges", "--full-history"];
  const everywhere = ["--ignore-missing", "--exclude=refs/*", "--all", "--branches"];
  const under = ["--", ...paths.map(literalPathspec)];
  const known = /^[0-9a-f]+$/.test(head ?? "") ? [`^${head}`] : [];
  // No path in a repository starts with a slash.
  const format = ["--no-show-signature", "--no-renames", "--name-only", "-z", "--format=/%h %s"];
  const [fields, lacking] = await Promise.all([
    gitFields(worktree, ["log", ...format, ...since, ...everywhere, ...known, ...under]),
    gitLine(worktree, ["rev-list", ...since, ...everywhere, "^HEAD", ...under]),
  ]);
  const commits: Commit[] = [];
  for (const field of fields) {
    const [, id, subject = ""] = HEADING.exec(field) ?? [];
    if (id) commits.push({ id, subject, paths: [], isLacking: `\n${lacking}`.includes(`\n${id}`) });
    else commits.at(-1)?.paths.push(field.replace(/^\n/, ""));
  }
  return commits;
}

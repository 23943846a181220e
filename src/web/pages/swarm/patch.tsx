import { parsePatch } from "diff";
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { DirectionDiff } from "../../../operations/directions/diff-direction.js";
import { Badge, type Tone } from "../../ui/badge.js";
import { Diff } from "../../ui/diff.js";
import { Empty } from "../../ui/empty.js";

const STATUSES: Record<string, [Tone, string]> = { A: ["good", "added"], D: ["bad", "deleted"] };
/** A longer file starts folded. */
const OPEN_LINES = 400;

/** Each file's lines by its path. Git quotes unusual paths, so only the headers go through a parser. */
function linesByPath(patch: string): Map<string, string[]> {
  const files = new Map<string, string[]>();
  for (const part of patch.split(/(?<=\n)(?=diff --git )/)) {
    const start = part.indexOf("\n@@") + 1;
    if (start === 0) continue;
    const [{ oldFileName = "", newFileName = "" } = {}] = parsePatch(part.slice(0, start));
    const path = (newFileName === "/dev/null" ? oldFileName : newFileName).slice("a/".length);
    files.set(path, [...(files.get(path) ?? []), ...part.slice(start).replace(/\n$/, "").split("\n")]);
  }
  return files;
}

export function Patch({ files, uncommitted, patch, truncated, base }: DirectionDiff & { base: string }): VNode {
  const lines = useMemo(() => linesByPath(patch), [patch]);
  if (files.length === 0) return <Empty icon="check" title={`It has nothing that ${base} lacks`} />;
  return (
    <>
      {truncated && (
        <p class="notice warn">The diff is too long to show whole. Use git in the worktree for the rest.</p>
      )}
      {files.map(({ path, status }) => {
        const [tone, words] = STATUSES[status] ?? ["info", "changed"];
        const changes = lines.get(path);
        return (
          <details key={`${status} ${path}`} class="card file" open={changes && changes.length <= OPEN_LINES}>
            <summary class="card-head">
              <code class="path grow">{path}</code>
              {uncommitted.includes(path) && <Badge tone="warn">uncommitted</Badge>}
              <Badge tone={tone}>{words}</Badge>
            </summary>
            {changes ? <Diff lines={changes} /> : <p class="row muted">There are no lines to show.</p>}
          </details>
        );
      })}
    </>
  );
}

import { structuredPatch } from "diff";
import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import { useCell } from "../../data/cell.js";
import { call, type ResultOf } from "../../data/client.js";
import { link, route } from "../../data/route.js";
import { useLoad } from "../../data/use-query.js";
import { Badge } from "../../ui/badge.js";
import { Confirm } from "../../ui/dialog.js";
import { Diff } from "../../ui/diff.js";
import { Folded } from "../../ui/folded.js";
import { Loaded } from "../../ui/loaded.js";
import { Markdown } from "../../ui/markdown.js";
import { More } from "../../ui/more.js";
import { Section } from "../../ui/page.js";
import { Time } from "../../ui/time.js";
import { WriteDialog } from "./write-dialog.js";

const LISTED_VERSIONS = 20;
const DIFF_MILLISECONDS = 500;

interface Props {
  scope: string;
  name: string;
  version?: number;
}

interface Versions extends Pick<ResultOf<"boardRead">, "next_cursor"> {
  entries: NonNullable<ResultOf<"boardRead">["entries"]>;
  shown: number;
  isNewest: boolean;
  value: string | null;
  earlier: string | null;
}

export function Entry({ scope, name, version }: Props): VNode {
  const { params } = useCell(route);
  const [cursor, setCursor] = useState<string>();
  const [isEditing, setIsEditing] = useState(false);
  const [deleting, setDeleting] = useState<number>();
  const load = async (signal: AbortSignal): Promise<Versions> => {
    const read = (more: object): Promise<ResultOf<"boardRead">> =>
      call("boardRead", { scope, key: name, ...more }, { signal });
    const valueAt = async (wanted: number): Promise<string | null> => (await read({ version: wanted })).value ?? null;
    const { entries = [], next_cursor } = await read({ history: true, limit: LISTED_VERSIONS, cursor });
    const newest = (cursor ? (await read({ history: true, limit: 1 })).entries : entries)?.[0]?.version ?? 1;
    const shown = version ?? newest;
    const [value, earlier] = await Promise.all([valueAt(shown), shown > 1 ? valueAt(shown - 1) : null]);
    return { entries, next_cursor, shown, isNewest: shown === newest, value, earlier };
  };
  const loading = useLoad(`${version} ${cursor}`, load, { keepsPrevious: true });
  const remove = async (): Promise<string> =>
    `Deleted ${(await call("boardWrite", { scope, key: name, delete: true, if_version: deleting })).key}`;
  return (
    <Loaded from={loading}>
      {({ entries, next_cursor, shown, isNewest, value, earlier }) => (
        <>
          <header class="cluster">
            <h2 class="grow subject">{name}</h2>
            <Badge>version {shown}</Badge>
            {isNewest && (
              <button type="button" onClick={() => setIsEditing(true)}>
                Edit
              </button>
            )}
            {isNewest && value !== null && (
              <button type="button" onClick={() => setDeleting(shown)}>
                Delete
              </button>
            )}
          </header>
          <div class="card padded">
            {value === null ? <p class="muted">This version deleted the key.</p> : <Markdown text={value} />}
          </div>
          <Section title="History">
            <div class="card">
              {entries.map((entry) => (
                <a
                  key={entry.id}
                  class="row slim"
                  href={link("board", name, { ...params, scope, version: entry.version })}
                  aria-current={entry.version === shown}
                >
                  <strong>Version {entry.version}</strong>
                  <span class="grow muted">
                    {entry.value === null ? "deleted by" : "by"} {entry.writer}
                  </span>
                  <Time value={entry.written_at} />
                </a>
              ))}
              <More cursor={cursor} next={next_cursor} words="Older versions" onTurn={setCursor} />
            </div>
          </Section>
          {shown > 1 && <Changes from={shown - 1} before={earlier ?? ""} after={value ?? ""} />}
          {isEditing && (
            <WriteDialog
              scope={scope}
              entry={{ key: name, version: shown, value }}
              onClose={() => setIsEditing(false)}
            />
          )}
          {deleting && (
            <Confirm title={`Delete ${name}?`} verb="Delete" onConfirm={remove} onClose={() => setDeleting(undefined)}>
              <p>Its history stays, and those who watch it are told.</p>
            </Confirm>
          )}
        </>
      )}
    </Loaded>
  );
}

function Changes({ from, before, after }: { from: number; before: string; after: string }): VNode | null {
  const lines = useMemo(() => changesBetween(before, after), [before, after]);
  return lines.length === 0 ? null : (
    <Section title={`Changes from version ${from}`}>
      <Folded text={lines.join("\n")}>{(shown) => <Diff lines={shown.split("\n")} />}</Folded>
    </Section>
  );
}

function changesBetween(before: string, after: string): string[] {
  const ended = (text: string): string => text.replace(/([^\n])$/, "$1\n");
  const patch = structuredPatch("", "", ended(before), ended(after), "", "", {
    context: 3,
    timeout: DIFF_MILLISECONDS,
  });
  if (!patch) return ["Too much has changed to compare."];
  return patch.hunks.flatMap(({ lines }, position) => (position === 0 ? lines : ["…", ...lines]));
}

import { structuredPatch } from "diff";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { call } from "../../data/client.js";
import { link } from "../../data/route.js";
import { useLoad, useQuery } from "../../data/use-query.js";
import { Badge } from "../../ui/badge.js";
import { Diff } from "../../ui/diff.js";
import { Loaded } from "../../ui/loaded.js";
import { Markdown } from "../../ui/markdown.js";
import { Section } from "../../ui/page.js";
import { Time } from "../../ui/time.js";

const LISTED_VERSIONS = 20;
const DIFF_MILLISECONDS = 500;

interface Props {
  scope: string;
  name: string;
  version?: number;
}

export function Entry({ scope, name, version }: Props): VNode {
  const [cursor, setCursor] = useState<string>();
  const history = useQuery("boardRead", { scope, key: name, history: true, limit: LISTED_VERSIONS, cursor });
  return (
    <Loaded from={history}>
      {({ entries = [], next_cursor }) => {
        const shown = version ?? entries[0]?.version ?? 1;
        return (
          <>
            <header class="cluster">
              <h2 class="grow subject">{name}</h2>
              <Badge>version {shown}</Badge>
            </header>
            <Version scope={scope} name={name} version={shown} />
            <Section title="History">
              <div class="card">
                {entries.map((entry) => (
                  <a
                    key={entry.id}
                    class="row slim"
                    href={link("board", name, { scope, version: entry.version })}
                    aria-current={entry.version === shown}
                  >
                    <strong>Version {entry.version}</strong>
                    <span class="grow muted">
                      {entry.value === null ? "deleted by" : "by"} {entry.writer}
                    </span>
                    <Time value={entry.written_at} />
                  </a>
                ))}
              </div>
              {(next_cursor || cursor) && (
                <button type="button" onClick={() => setCursor(next_cursor)}>
                  {next_cursor ? "Older versions" : "Newest versions"}
                </button>
              )}
            </Section>
          </>
        );
      }}
    </Loaded>
  );
}

function Version({ scope, name, version }: Required<Props>): VNode {
  const load = async (signal: AbortSignal): Promise<{ value: string | null; changes: string[] }> => {
    const valueAt = async (wanted: number): Promise<string | null> =>
      (await call("boardRead", { scope, key: name, version: wanted }, { signal })).value ?? null;
    const [value, earlier] = await Promise.all([valueAt(version), version > 1 ? valueAt(version - 1) : null]);
    return { value, changes: version > 1 ? changesBetween(earlier ?? "", value ?? "") : [] };
  };
  const loading = useLoad(String(version), load, { isLive: false, keepsPrevious: true });
  return (
    <Loaded from={loading}>
      {({ value, changes }) => (
        <>
          <div class="card padded">
            {value === null ? <p class="muted">This version deleted the key.</p> : <Markdown text={value} />}
          </div>
          {changes.length > 0 && (
            <Section title={`Changes from version ${version - 1}`}>
              <Diff lines={changes} />
            </Section>
          )}
        </>
      )}
    </Loaded>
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

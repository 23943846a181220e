import type { VNode } from "preact";
import { link, type Route } from "../../data/route.js";
import { useQuery } from "../../data/use-query.js";
import { Empty } from "../../ui/empty.js";
import { Loaded } from "../../ui/loaded.js";
import { Time } from "../../ui/time.js";

const LISTED_RESULTS = 50;

export function SearchResults({ query, params }: { query: string; params: Route["params"] }): VNode {
  const input = { query, from: params.agent, work_item: params.work, limit: LISTED_RESULTS };
  const found = useQuery("search", input, { keepsPrevious: true });
  return (
    <Loaded from={found}>
      {({ results, more }) => (
        <>
          {results.map((hit) => {
            const [href, title, time] =
              hit.kind === "message"
                ? [link("mail", hit.thread, params), `${hit.from}: ${hit.subject ?? hit.type}`, hit.sent_at]
                : [link("board", hit.key, { scope: hit.scope }), `Board: ${hit.key}`, hit.written_at];
            return (
              <a key={hit.id} class="row lines" href={href}>
                <strong class="clip">{title}</strong>
                <Time value={time} />
                <span class="muted snippet">{hit.snippet}</span>
              </a>
            );
          })}
          {more && <p class="row muted">There are older matches. Add a word to narrow it down.</p>}
          {results.length === 0 && (
            <Empty icon="search" title="Nothing found">
              Search takes whole words, paths, code or "a phrase".
            </Empty>
          )}
        </>
      )}
    </Loaded>
  );
}

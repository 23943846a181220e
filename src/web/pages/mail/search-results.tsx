import type { VNode } from "preact";
import { go, link, type Route } from "../../data/route.js";
import { useQuery } from "../../data/use-query.js";
import { Empty } from "../../ui/empty.js";
import { Loaded } from "../../ui/loaded.js";
import { More } from "../../ui/more.js";
import { Time } from "../../ui/time.js";

const LISTED_RESULTS = 50;

export function SearchResults({ query, params }: { query: string; params: Route["params"] }): VNode {
  const { agent, work, cursor } = params;
  const input = { query, agent, work_item: work, cursor, limit: LISTED_RESULTS };
  const found = useQuery("search", input, { keepsPrevious: true });
  return (
    <Loaded from={found}>
      {({ results, next_cursor }) => (
        <>
          {results.map((hit) => {
            const [href, title, time] =
              hit.kind === "message"
                ? [link("mail", hit.id, params), `${hit.from}: ${hit.subject ?? hit.type}`, hit.sent_at]
                : [link("board", hit.key, { scope: hit.scope }), `Board: ${hit.key}`, hit.written_at];
            return (
              <a key={hit.id} class="row lines" href={href}>
                <strong class="clip">{title}</strong>
                <Time value={time} />
                <span class="muted snippet">{hit.snippet}</span>
              </a>
            );
          })}
          <More
            cursor={cursor}
            next={next_cursor}
            words="Older matches"
            onTurn={(next) => go(link("mail", undefined, { ...params, cursor: next }))}
          />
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

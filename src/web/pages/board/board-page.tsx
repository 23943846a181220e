import type { VNode } from "preact";
import { link, type Route } from "../../data/route.js";
import { useQuery } from "../../data/use-query.js";
import { Empty } from "../../ui/empty.js";
import { Loaded } from "../../ui/loaded.js";
import { Page } from "../../ui/page.js";
import { Tabs } from "../../ui/tabs.js";
import { Time } from "../../ui/time.js";
import { Entry } from "./entry.js";

export function BoardPage(route: Route): VNode {
  const status = useQuery("rosterStatus", {});
  const scopes = status.data?.board_scopes.toSorted() ?? [];
  const scope = route.params.scope ?? scopes[0];
  const tabs = scopes.map((title) => ({
    title,
    href: link("board", undefined, { scope: title }),
    isCurrent: title === scope,
  }));
  return (
    <Page
      title="Board"
      note="What the agents share, with every version"
      actions={scope && <Tabs label="Scopes" tabs={tabs} />}
    >
      <Loaded from={status}>
        {() =>
          scope ? (
            <Scope {...route} scope={scope} />
          ) : (
            <Empty icon="board" title="The board is empty">
              Agents keep plans, contracts and decisions here. Try <code>postbook board write plan "…"</code>.
            </Empty>
          )
        }
      </Loaded>
    </Page>
  );
}

function Scope({ id, params: { cursor, version }, scope }: Route & { scope: string }): VNode {
  const page = useQuery("boardRead", { scope, cursor });
  const shown = id ?? page.data?.entries?.[0]?.key;
  return (
    <div class={id ? "split has-detail" : "split"}>
      <nav class="card list" aria-label="Keys">
        <Loaded from={page}>
          {({ entries = [], next_cursor }) => (
            <>
              {entries.map(({ key, version, writer, written_at }) => (
                <a
                  key={key}
                  class="row lines"
                  href={link("board", key, { scope, cursor })}
                  aria-current={key === shown}
                >
                  <strong class="clip">{key}</strong>
                  <Time value={written_at} />
                  <span class="muted clip">
                    version {version} by {writer}
                  </span>
                </a>
              ))}
              {entries.length === 0 && <p class="row muted">This scope has no keys.</p>}
              {next_cursor && (
                <a class="row" href={link("board", id, { scope, cursor: next_cursor })}>
                  More keys
                </a>
              )}
            </>
          )}
        </Loaded>
      </nav>
      <div class="detail stack tight">
        <a class="back" href={link("board", undefined, { scope })}>
          ← All keys
        </a>
        {shown && <Entry key={`${scope} ${shown}`} scope={scope} name={shown} version={Number(version) || undefined} />}
      </div>
    </div>
  );
}

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { go, link, type Route } from "../../data/route.js";
import { useFirst } from "../../data/use-first.js";
import { useQuery } from "../../data/use-query.js";
import { Empty } from "../../ui/empty.js";
import { Loaded } from "../../ui/loaded.js";
import { More } from "../../ui/more.js";
import { Page } from "../../ui/page.js";
import { Tabs } from "../../ui/tabs.js";
import { Time } from "../../ui/time.js";
import { Entry } from "./entry.js";
import { WriteDialog } from "./write-dialog.js";

export function BoardPage(route: Route): VNode {
  const status = useQuery("rosterStatus", { all: true });
  const [isWriting, setIsWriting] = useState(false);
  const scopes = status.data?.board_scopes.toSorted() ?? [];
  const first = useFirst(scopes);
  const scope = route.params.scope ?? first;
  const tabs = scopes.map((title) => ({
    title,
    href: link("board", undefined, { scope: title }),
    isCurrent: title === scope,
  }));
  return (
    <Page
      title="Board"
      note="What the agents share, with every version"
      actions={
        <>
          {scope && <Tabs label="Scopes" tabs={tabs} />}
          <button type="button" onClick={() => setIsWriting(true)}>
            New key
          </button>
        </>
      }
    >
      {isWriting && <WriteDialog scope={scope ?? "global"} onClose={() => setIsWriting(false)} />}
      <Loaded from={status}>
        {() =>
          scope ? (
            <Scope key={scope} {...route} scope={scope} />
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

function Scope({ id, params: { cursor, version, deleted }, scope }: Route & { scope: string }): VNode {
  const page = useQuery("boardRead", { scope, cursor, deleted: !!deleted });
  const first = useFirst(page.data?.entries?.map(({ key }) => key));
  const shown = id ?? first;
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
                  href={link("board", key, { scope, cursor, deleted })}
                  aria-current={key === shown}
                >
                  <strong class="clip">{key}</strong>
                  <Time value={written_at} />
                  <span class="muted clip">
                    {deleted ? "deleted" : `version ${version}`} by {writer}
                  </span>
                </a>
              ))}
              {entries.length === 0 && <p class="row muted">This scope has no {deleted && "deleted"} keys.</p>}
              <More
                cursor={cursor}
                next={next_cursor}
                words="More keys"
                onTurn={(next) => go(link("board", id, { scope, deleted, cursor: next }))}
              />
              <a class="row slim muted" href={link("board", undefined, { scope, deleted: deleted ? undefined : 1 })}>
                {deleted ? "Show present keys" : "Show deleted keys"}
              </a>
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

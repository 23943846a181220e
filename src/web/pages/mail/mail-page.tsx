import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { link, type Route, replace } from "../../data/route.js";
import { useQuery } from "../../data/use-query.js";
import { useSettled } from "../../data/use-settled.js";
import { Empty } from "../../ui/empty.js";
import { bind } from "../../ui/form.js";
import { Page } from "../../ui/page.js";
import { DIRECTOR } from "../../ui/words.js";
import { NoteList } from "./note-list.js";
import { SearchResults } from "./search-results.js";
import { Thread } from "./thread.js";
import { ThreadList } from "./thread-list.js";
import { WorkItem } from "./work-item.js";

export function MailPage(route: Route): VNode {
  const { id, params } = route;
  const { agents = [], work_items = [] } = useQuery("rosterStatus", { all: true }).data ?? {};
  const query = useSettled(params.q?.trim());
  const searchField = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    if (params.find) searchField.current?.focus();
  }, []);

  const narrow = (changes: Route["params"]): void =>
    replace(link("mail", undefined, { ...params, before: undefined, cursor: undefined, find: undefined, ...changes }));
  // The list of notes takes no other filter.
  const filter = (name: string): ReturnType<typeof bind> =>
    bind(params[name] ?? "", (value) => narrow({ notes: undefined, [name]: value }));
  const show = bind(params.notes ? "notes" : params.open ? "open" : "", (value) =>
    value === "notes"
      ? replace(link("mail", undefined, { notes: 1 }))
      : narrow({ notes: undefined, open: value && "1" }),
  );
  const List = params.notes ? NoteList : ThreadList;
  const choice = (name: string, label: string, all: string, values: string[]): VNode => (
    <select aria-label={label} {...filter(name)}>
      <option value="">{all}</option>
      {[...new Set([...values, params[name] ?? []].flat())].map((value) => (
        <option key={value}>{value}</option>
      ))}
    </select>
  );
  const filters = (
    <>
      <input
        ref={searchField}
        type="search"
        aria-label="Search"
        placeholder="Search mail and the board"
        {...filter("q")}
      />
      <select aria-label="Show" disabled={!!query} {...show}>
        <option value="">All threads</option>
        <option value="open">Open work</option>
        <option value="notes">Notes for you</option>
      </select>
      {choice("agent", "Agent", "Any agent", [DIRECTOR, ...agents.map(({ name }) => name)])}
      {choice("work", "Work item", "Any work item", work_items)}
    </>
  );

  return (
    <Page title="Mail" note="Looking marks nothing as read" actions={filters}>
      <div class={`split ${id ? "has-detail" : params.work ? "has-both" : ""}`}>
        <nav class="card list" aria-label="Threads">
          {query ? <SearchResults query={query} params={params} /> : <List {...route} />}
        </nav>
        <div class="detail stack tight" key={id}>
          {id ? (
            <>
              <a class="back" href={link("mail", undefined, params)}>
                ← All threads
              </a>
              <Thread id={id} />
            </>
          ) : params.work ? (
            <WorkItem item={params.work} agents={agents.filter(({ retired }) => !retired)} />
          ) : (
            <Empty icon="mail" title="Choose a thread">
              <kbd>j</kbd> and <kbd>k</kbd> move through the list, and <kbd>Enter</kbd> opens one.
            </Empty>
          )}
        </div>
      </div>
    </Page>
  );
}

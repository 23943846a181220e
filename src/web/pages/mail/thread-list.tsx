import type { VNode } from "preact";
import type { ThreadSummary } from "../../../operations/director/list-threads.js";
import { go, link, type Route } from "../../data/route.js";
import { useQuery } from "../../data/use-query.js";
import { StatusBadge } from "../../ui/badge.js";
import { Empty } from "../../ui/empty.js";
import { Loaded } from "../../ui/loaded.js";
import { More } from "../../ui/more.js";
import { Steady } from "../../ui/steady.js";
import { Time } from "../../ui/time.js";

export function ThreadList({ id, params }: Route): VNode {
  const { agent, work, open, before } = params;
  const list = useQuery("listThreads", { agent, work_item: work, open: !!open, before: Number(before) || undefined });
  return (
    <Loaded from={list}>
      {({ threads, next_before }) => (
        <>
          <Steady key={JSON.stringify(params)}>
            {threads.map((thread) => (
              <ThreadRow
                key={thread.id}
                thread={thread}
                href={link("mail", thread.id, params)}
                isCurrent={thread.id === id}
              />
            ))}
          </Steady>
          {threads.length === 0 && (
            <Empty icon="mail" title={open ? "No open work" : "No threads here"}>
              {next_before
                ? "There may be some further back."
                : "Mail appears as soon as it is sent. Press c to write."}
            </Empty>
          )}
          <More
            cursor={before}
            next={next_before?.toString()}
            words="Older threads"
            onTurn={(next) => go(link("mail", id, { ...params, before: next }))}
          />
        </>
      )}
    </Loaded>
  );
}

export function ThreadRow({
  thread,
  href,
  isCurrent,
}: {
  thread: ThreadSummary;
  href: string;
  isCurrent?: boolean;
}): VNode {
  const { subject, from, to, type, status, stale, messages, last_at } = thread;
  return (
    <a class="row lines" href={href} aria-current={isCurrent}>
      <strong class="clip">{subject}</strong>
      <Time value={last_at} />
      <span class="muted clip">
        {from} → {to.join(", ")}
        {type !== "note" && ` · ${type}`}
        {messages > 1 && ` · ${messages}`}
      </span>
      <StatusBadge status={stale ? "stale" : status} />
    </a>
  );
}

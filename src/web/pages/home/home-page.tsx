import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import { summaryStart } from "../../../last-look.js";
import type { Overview } from "../../../operations/director/overview.js";
import type { Inbox } from "../../../operations/mail/inbox.js";
import { link } from "../../data/route.js";
import { useQuery } from "../../data/use-query.js";
import { Empty } from "../../ui/empty.js";
import { Loaded } from "../../ui/loaded.js";
import { Page, Section } from "../../ui/page.js";
import { count, fullTime } from "../../ui/words.js";
import { DigestCard } from "./digest-card.js";
import { Needs } from "./needs.js";
import { OwnMail, useOwnMail } from "./own-mail.js";

const STORED_LOOK = "postbook.last-look";
/** Read once, so that the digest grows while the page is open and starts afresh at the next visit. */
const START = summaryStart(JSON.parse(localStorage.getItem(STORED_LOOK) ?? "null") ?? undefined, Date.now());

export function HomePage(): VNode {
  const overview = useQuery("overview", { after: START?.position ?? 0 });
  const mail = useOwnMail();
  const { position, empty, repositories } = overview.data ?? {};
  useEffect(() => {
    if (position) localStorage.setItem(STORED_LOOK, JSON.stringify({ position, at: Date.now(), before: START }));
  }, [overview.data]);
  const online = repositories?.flatMap(({ agents }) => agents).filter((agent) => agent.online).length;

  return (
    <Page title="Home" note={online === undefined ? "Your team at a glance" : `${count(online, "agent")} online`}>
      {empty ? (
        <Welcome />
      ) : (
        <div class="home">
          <Section title="Needs you">
            <Loaded from={mail}>{(inbox) => <Waiting inbox={inbox} overview={overview.data} />}</Loaded>
          </Section>
          <Loaded from={overview}>{(data) => <Activity overview={data} />}</Loaded>
        </div>
      )}
    </Page>
  );
}

function Welcome(): VNode {
  return (
    <div class="card">
      <Empty icon="plug" title="No agent has joined yet">
        <a href={link("install")}>Install Postbook in a harness</a>, then start a session in any repository. It appears
        here by itself.
      </Empty>
    </div>
  );
}

function Waiting({ inbox, overview }: { inbox: Inbox; overview?: Overview }): VNode {
  // The overview says which of the director's mail is a need. A notice, say, is not: its cause is.
  const listed = overview?.needs.flatMap(({ kind, id }) =>
    kind === "mail" || kind === "question" ? (id ?? "more") : [],
  );
  const hasMore = listed?.includes("more");
  const messages = inbox.messages.filter(
    ({ id, from_kind }) => listed?.includes(id) || (hasMore && from_kind !== "system"),
  );
  const shown = messages.map(({ id }) => id);
  const needs = overview?.needs.filter(({ kind, id }) => (id ? !shown.includes(id) : kind !== "mail"));
  return (
    <>
      <OwnMail inbox={{ ...inbox, messages }} />
      {needs && needs.length > 0 && <Needs needs={needs} />}
      {needs?.length === 0 && shown.length === 0 && (
        <div class="card">
          <Empty icon="check" title="Nothing needs you">
            Questions, permission prompts and stuck work appear here.
          </Empty>
        </div>
      )}
    </>
  );
}

function Activity({ overview: { since, repositories, long_offline } }: { overview: Overview }): VNode {
  return (
    <Section title="Activity" note={since && `since ${fullTime(since)}`}>
      {repositories.map((digest) => (
        <DigestCard key={digest.repo} digest={digest} />
      ))}
      {repositories.length === 0 && (
        <div class="card">
          <Empty icon="team" title="All quiet">
            No agent is online, and none has been active since your last visit.
          </Empty>
        </div>
      )}
      {long_offline > 0 && (
        <a href={link("team", undefined, { all: 1 })}>{count(long_offline, "agent")} offline for over a week</a>
      )}
    </Section>
  );
}

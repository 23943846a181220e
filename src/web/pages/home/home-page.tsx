import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import { summaryStart } from "../../../last-look.js";
import type { Overview } from "../../../operations/director/overview.js";
import type { ReadMessage } from "../../../operations/mail/read.js";
import { call } from "../../data/client.js";
import { link } from "../../data/route.js";
import { store, stored } from "../../data/storage.js";
import { useLoad } from "../../data/use-query.js";
import { Empty } from "../../ui/empty.js";
import { Loaded } from "../../ui/loaded.js";
import { Page, Section } from "../../ui/page.js";
import { count, fullTime } from "../../ui/words.js";
import { DigestCard } from "./digest-card.js";
import { AcknowledgeNotes, loadOwnMail, Waiting } from "./waiting.js";

const STORED_LOOK = "postbook.last-look";
/** Read once, so that the digest grows while the page is open and starts afresh at the next visit. */
const START = summaryStart(JSON.parse(stored(STORED_LOOK) ?? "null") ?? undefined, Date.now());

async function load(signal: AbortSignal): Promise<Overview & { mail: ReadMessage[] }> {
  const overview = await call("overview", { after: START?.position ?? 0 }, { signal });
  return { ...overview, mail: await loadOwnMail(overview.needs, signal) };
}

export function HomePage(): VNode {
  const overview = useLoad("overview", load);
  const { position, empty, repositories } = overview.data ?? {};
  useEffect(() => {
    if (position) store(STORED_LOOK, JSON.stringify({ position, at: Date.now(), before: START }));
  }, [overview.data]);
  const online = repositories?.flatMap(({ agents }) => agents).filter((agent) => agent.online).length;

  return (
    <Page title="Home" note={online === undefined ? "Your team at a glance" : `${count(online, "agent")} online`}>
      {empty ? (
        <Welcome />
      ) : (
        <Loaded from={overview}>
          {(data) => (
            <div class="home">
              <Section title="Needs you" actions={<AcknowledgeNotes overview={data} />}>
                <Waiting {...data} />
              </Section>
              <Activity overview={data} />
            </div>
          )}
        </Loaded>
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

function Activity({ overview: { since, repositories, long_offline, needs } }: { overview: Overview }): VNode {
  // A crash that has left work open is told of once, as a need.
  const alerted = needs.filter(({ kind }) => kind === "orphaned").map(({ agent }) => agent);
  return (
    <Section title="Activity" note={since && `since ${fullTime(since)}`}>
      {repositories.map((digest) => (
        <DigestCard key={digest.repo} digest={digest} alerted={alerted} />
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

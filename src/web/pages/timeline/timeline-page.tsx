import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Verification } from "../../../operations/log/verify.js";
import { call, request } from "../../data/client.js";
import { link, type Route, replace } from "../../data/route.js";
import { useAction } from "../../data/use-action.js";
import { useQuery } from "../../data/use-query.js";
import { useSettled } from "../../data/use-settled.js";
import { Empty } from "../../ui/empty.js";
import { bind } from "../../ui/form.js";
import { Loaded, Problem } from "../../ui/loaded.js";
import { Page } from "../../ui/page.js";
import { count } from "../../ui/words.js";
import { Finder } from "./finder.js";
import { Moment } from "./moment.js";
import { EventList, Stretch } from "./stretch.js";

const SHOWN_EVENTS = 80;
const FORMATS = ["jsonl", "csv", "mbox"];

async function download(format: string): Promise<string> {
  const href = URL.createObjectURL(await (await request(`export?format=${format}`)).blob());
  Object.assign(document.createElement("a"), { href, download: `postbook.${format}` }).click();
  URL.revokeObjectURL(href);
  return `Exported postbook.${format}`;
}

export function TimelinePage({ params }: Route): VNode {
  const filters = { agent: params.agent, type: params.type };
  const before = Number(params.before) || undefined;
  const input = { ...filters, before, around: before ? undefined : params.at, limit: SHOWN_EVENTS };
  const timeline = useQuery("timeline", input, { keepsPrevious: true });
  const at = Number(params.at) || undefined;
  // A time is replaced by its position, so that "2h" does not creep forward.
  const found = !at && !timeline.isPending && timeline.data?.position;
  useEffect(() => void (found && replace(link("timeline", undefined, { ...filters, at: found }))), [found]);
  const settled = useSettled(at);
  const [format, setFormat] = useState("jsonl");
  const [verified, setVerified] = useState<Verification>();
  const { run, isBusy, error } = useAction();

  const verify = async (): Promise<undefined> => {
    setVerified(undefined);
    setVerified(await call("verify", {}));
  };
  const actions = (
    <>
      <button type="button" disabled={isBusy} onClick={() => run(verify)}>
        Verify the log
      </button>
      <select aria-label="Export format" {...bind(format, setFormat)}>
        {FORMATS.map((name) => (
          <option key={name}>{name}</option>
        ))}
      </select>
      <button type="button" disabled={isBusy} onClick={() => run(() => download(format))}>
        Export
      </button>
    </>
  );
  return (
    <Page title="Timeline" note="Drag the scrubber to see the team at any past event" actions={actions}>
      <Problem error={error} />
      {isBusy && <p class="notice">Reading the whole log…</p>}
      {verified && (
        <p class="notice good" role="status">
          <strong>The log was intact up to event {verified.head.seq}.</strong> {count(verified.events, "event")}{" "}
          checked, and every projection matches a replay. Head:{" "}
          <code>{`${verified.head.seq}:${verified.head.hash}`}</code>
        </p>
      )}
      <Finder params={params} />
      <Loaded from={timeline}>
        {(data) =>
          data.events.length === 0 ? (
            <Empty
              icon="timeline"
              title={filters.agent || filters.type ? "No event matches" : "Nothing has happened yet"}
            >
              Each agent gets a lane here, with its messages and reservations.
            </Empty>
          ) : (
            <>
              <Stretch timeline={data} at={at} filters={filters} />
              <div class="past">
                <EventList timeline={data} at={at} filters={filters} />
                <Moment at={settled} />
              </div>
            </>
          )
        }
      </Loaded>
    </Page>
  );
}

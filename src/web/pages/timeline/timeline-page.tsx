import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Timeline } from "../../../operations/director/timeline.js";
import type { Verification } from "../../../operations/log/verify.js";
import { call, request } from "../../data/client.js";
import { go, link, type Route, replace } from "../../data/route.js";
import { useAction } from "../../data/use-action.js";
import { useQuery } from "../../data/use-query.js";
import { useSettled } from "../../data/use-settled.js";
import { Empty } from "../../ui/empty.js";
import { bind } from "../../ui/form.js";
import { Loaded, Problem } from "../../ui/loaded.js";
import { Page } from "../../ui/page.js";
import { count } from "../../ui/words.js";
import { Chart } from "./chart.js";
import { Moment } from "./moment.js";

const SHOWN_EVENTS = 80;
const FORMATS = ["jsonl", "csv", "mbox"];

function moveTo(at: number): void {
  go(link("timeline", undefined, { at }));
}

async function download(format: string): Promise<string> {
  const href = URL.createObjectURL(await (await request(`export?format=${format}`)).blob());
  Object.assign(document.createElement("a"), { href, download: `postbook.${format}` }).click();
  URL.revokeObjectURL(href);
  return `Exported postbook.${format}`;
}

export function TimelinePage({ params }: Route): VNode {
  const at = Number(params.at) || undefined;
  const before = Number(params.before) || (at && Math.max(at + SHOWN_EVENTS / 2, SHOWN_EVENTS + 1));
  const timeline = useQuery("timeline", { before, limit: SHOWN_EVENTS }, { keepsPrevious: true });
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
          <strong>The log is intact.</strong> {count(verified.events, "event")} checked, and every projection matches a
          replay. Head: <code>{`${verified.head.seq}:${verified.head.hash}`}</code>
        </p>
      )}
      <Loaded from={timeline}>
        {(data) =>
          data.events.length === 0 ? (
            <Empty icon="timeline" title="Nothing has happened yet">
              Each agent gets a lane here, with its messages and reservations.
            </Empty>
          ) : (
            <>
              <Stretch timeline={data} at={at} />
              <Moment at={settled} />
            </>
          )
        }
      </Loaded>
    </Page>
  );
}

function Stretch({ timeline, at }: { timeline: Timeline; at?: number }): VNode {
  const { events, head } = timeline;
  const [first, last] = [events[0]?.seq ?? 1, events.at(-1)?.seq ?? 1];
  const position = Math.min(at ?? last, last);
  const within = (seq: number): number => Math.min(head, Math.max(1, Math.round(seq)));
  // The stretch is pinned while scrubbing, so that new events do not move it.
  const scrub = (seq: string): void => replace(link("timeline", undefined, { at: seq, before: last + 1 }));
  return (
    <div class="card padded stack tight">
      <Chart timeline={timeline} position={position}>
        <input type="range" aria-label="Scrubber" min={first} max={last} {...bind(String(position), scrub)} />
      </Chart>
      <div class="cluster">
        <button type="button" disabled={first === 1} onClick={() => moveTo(within(first - SHOWN_EVENTS / 2))}>
          ← Earlier
        </button>
        <button type="button" disabled={last === head} onClick={() => moveTo(within(last + SHOWN_EVENTS / 2))}>
          Later →
        </button>
        <label class="check">
          Event
          <input
            type="number"
            min="1"
            max={head}
            placeholder={String(position)}
            onChange={({ currentTarget: field }) => {
              if (field.value) moveTo(within(field.valueAsNumber));
              field.value = "";
            }}
          />
          of {head.toLocaleString("en")}
        </label>
        {at && <a href={link("timeline")}>Back to now</a>}
        <span class="grow" />
        <span class="muted small">● sender ○ recipient ▬ reservation</span>
      </div>
    </div>
  );
}

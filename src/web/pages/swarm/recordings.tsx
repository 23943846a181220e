import type { VNode } from "preact";
import type { RecordingFile } from "../../../swarm/recordings.js";
import { json } from "../../data/client.js";
import { link, type Route } from "../../data/route.js";
import { useLoad } from "../../data/use-query.js";
import { Empty } from "../../ui/empty.js";
import { Loaded } from "../../ui/loaded.js";
import { Time } from "../../ui/time.js";
import { fullTime } from "../../ui/words.js";
import { Player } from "./player.js";

const VIEW = { view: "recordings" };

function sizeOf(bytes: number): string {
  return bytes < 1e6 ? `${Math.ceil(bytes / 1000)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

export function Recordings({ id }: Route): VNode {
  const loading = useLoad("recordings", (signal) => json<{ recordings: RecordingFile[] }>("recordings", { signal }));
  const shown = loading.data?.recordings.find((recording) => recording.id === id);
  return (
    <Loaded from={loading}>
      {({ recordings }) =>
        recordings.length === 0 ? (
          <Empty icon="play" title="There are no recordings">
            The terminal of every agent that you launch is recorded.
          </Empty>
        ) : (
          <div class={id ? "split slim has-detail" : "split slim"}>
            <nav class="card list" aria-label="Recordings">
              {recordings.map(({ id: each, agent, started_at, bytes }) => (
                <a key={each} class="row lines" href={link("swarm", each, VIEW)} aria-current={each === id}>
                  <strong class="clip">{agent}</strong>
                  <Time value={started_at} />
                  <span class="muted">{sizeOf(bytes)}</span>
                </a>
              ))}
            </nav>
            <div class="detail stack tight">
              <a class="back" href={link("swarm", undefined, VIEW)}>
                ← All recordings
              </a>
              {shown ? (
                <>
                  <header>
                    <h2 class="subject">{shown.agent}</h2>
                    <p class="muted clip" title={shown.path}>
                      {fullTime(shown.started_at)} · {shown.path}
                    </p>
                  </header>
                  <Player key={shown.id} id={shown.id} />
                </>
              ) : (
                <Empty icon="play" title={id ? "There is no such recording" : "Choose a recording"} />
              )}
            </div>
          </div>
        )
      }
    </Loaded>
  );
}

import type { VNode } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { request } from "../../data/client.js";
import { useLoad } from "../../data/use-query.js";
import { bind } from "../../ui/form.js";
import { IconButton } from "../../ui/icon.js";
import { Loaded, Problem } from "../../ui/loaded.js";
import { type Cast, parseCast } from "./cast.js";
import { Playback } from "./playback.js";
import { useScreen } from "./use-screen.js";

const SPEEDS = [0.5, 1, 2, 4, 8, 16];
const TICK_MILLISECONDS = 40;
const SLIDER_STEPS = 1000;

export function Player({ id, startsAtEnd = false }: { id: string; startsAtEnd?: boolean }): VNode {
  const load = async (signal: AbortSignal): Promise<Cast> =>
    parseCast(await (await request(`recordings/${encodeURIComponent(id)}`, { signal })).text());
  const loading = useLoad(id, load, { isLive: false });
  return (
    <Loaded from={loading}>{(cast) => <Deck key={id} cast={cast} start={startsAtEnd ? cast.lastScreen : 0} />}</Loaded>
  );
}

function clock(seconds: number): string {
  return `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
}

function Deck({ cast, start }: { cast: Cast; start: number }): VNode {
  const { element, screen, error } = useScreen();
  const [seconds, setSeconds] = useState(start);
  const [speed, setSpeed] = useState("1");
  const [isPlaying, setIsPlaying] = useState(false);
  const playback = useMemo(() => screen && new Playback(screen, cast), [screen, cast]);
  const markers = useMemo(() => cast.frames.filter(([, kind]) => kind === "m"), [cast]);
  const isAtEnd = seconds >= cast.seconds;

  useEffect(() => playback?.show(seconds), [playback, seconds]);
  useEffect(() => {
    if (isAtEnd) setIsPlaying(false);
    if (isAtEnd || !isPlaying) return;
    let last = performance.now();
    const timer = setInterval(() => {
      const passed = (performance.now() - last) / 1000;
      last = performance.now();
      setSeconds((before) => Math.min(cast.seconds, before + passed * Number(speed)));
    }, TICK_MILLISECONDS);
    return () => clearInterval(timer);
  }, [isPlaying, isAtEnd, speed]);

  const toggle = (): void => {
    if (isAtEnd) setSeconds(0);
    setIsPlaying(!isPlaying);
  };
  const step = String(isAtEnd ? SLIDER_STEPS : Math.floor((seconds / cast.seconds) * SLIDER_STEPS));
  return (
    <section class="card console" aria-label="Recording">
      <Problem error={error} />
      <div class="screen">
        <div ref={element} />
      </div>
      <footer class="cluster">
        <IconButton name={isPlaying ? "pause" : "play"} label={isPlaying ? "Pause" : "Play"} onClick={toggle} />
        <input
          type="range"
          class="grow"
          aria-label="Position"
          aria-valuetext={clock(seconds)}
          max={SLIDER_STEPS}
          {...bind(step, (chosen) => setSeconds((Number(chosen) / SLIDER_STEPS) * cast.seconds))}
        />
        <code class="muted">
          {clock(seconds)} / {clock(cast.seconds)}
        </code>
        <select aria-label="Speed" {...bind(speed, setSpeed)}>
          {SPEEDS.map((factor) => (
            <option key={factor} value={factor}>
              {factor}×
            </option>
          ))}
        </select>
      </footer>
      {markers.length > 0 && (
        <footer class="cluster">
          {markers.map(([at, , label]) => (
            <button key={at} type="button" class="quiet" onClick={() => setSeconds(at)}>
              {clock(at)} {label}
            </button>
          ))}
        </footer>
      )}
    </section>
  );
}

import { Refusal } from "../../data/client.js";
import type { Size } from "./screen.js";

const LEAVES_SCREEN = "\x1b[?1049l";
const ENDING_SECONDS = 10;
const INSTANT_SECONDS = 0.001;

/** Output (`o`), a new size (`r`) or a marker (`m`). */
export type Frame = [seconds: number, kind: string, data: string];

export interface Cast {
  size: Size;
  frames: Frame[];
  seconds: number;
  /** The last moment at which a full-screen program's own screen was on show, or else the end. */
  lastScreen: number;
}

/** Reads asciicast v2. A crash or a full disk may have cut the last line short. */
export function parseCast(text: string): Cast {
  const [header, ...frames] = text.split("\n").flatMap((line) => {
    try {
      return [JSON.parse(line)];
    } catch {
      return [];
    }
  });
  if (header?.version !== 2) throw new Refusal("unreadable", "This recording is not asciicast v2.", "");
  const lastScreen = partBeforeLeaving(frames);
  const seconds = frames.at(-1)?.[0] ?? 0;
  return { size: { cols: header.width, rows: header.height }, frames, seconds, lastScreen: lastScreen ?? seconds };
}

/** Splits the frame in which a program gives its screen up as it ends, and gives the time of the first part. */
function partBeforeLeaving(frames: Frame[]): number | undefined {
  const index = frames.findLastIndex(([, kind, data]) => kind === "o" && data.includes(LEAVES_SCREEN));
  const [seconds = 0, , data = ""] = frames[index] ?? [];
  if (index < 0 || (frames.at(-1)?.[0] ?? 0) - seconds > ENDING_SECONDS) return undefined;
  const at = data.indexOf(LEAVES_SCREEN);
  frames.splice(index, 1, [seconds, "o", data.slice(0, at)], [seconds, "o", data.slice(at)]);
  for (const later of frames.slice(index + 1)) later[0] += INSTANT_SECONDS;
  return seconds;
}

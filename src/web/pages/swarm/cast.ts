import { Refusal } from "../../data/client.js";
import type { Size } from "./screen.js";

/** Output (`o`), a new size (`r`) or a marker (`m`). */
export type Frame = [seconds: number, kind: string, data: string];

export interface Cast {
  size: Size;
  frames: Frame[];
  seconds: number;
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
  return { size: { cols: header.width, rows: header.height }, frames, seconds: frames.at(-1)?.[0] ?? 0 };
}

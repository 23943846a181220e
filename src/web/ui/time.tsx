import type { VNode } from "preact";
import { fullTime, relativeTime } from "./words.js";

export function Time({ value }: { value: string }): VNode {
  return (
    <time dateTime={value} title={fullTime(value)}>
      {relativeTime(value)}
    </time>
  );
}

import { InvalidArgumentError } from "commander";
import { durationSeconds } from "../operations/input/time.js";

/** For an option that may be given several times. */
export function repeated(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function commaSeparated(value: string): string[] {
  return value
    .split(",")
    .map((item) => item.trim())
    .filter((item) => item !== "");
}

export function duration(value: string): number {
  const seconds = durationSeconds(value);
  if (seconds === undefined) throw new InvalidArgumentError("Write a duration like 90s, 30m or 2h.");
  return seconds;
}

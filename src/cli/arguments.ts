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

export function port(value: string): number {
  if (/^\d{1,5}$/.test(value) && Number(value) < 65_536) return Number(value);
  throw new InvalidArgumentError("Write a number from 0 to 65535.");
}

/** Node takes an empty host to mean every interface, and a script gives one when its variable is unset. */
export function host(value: string): string {
  if (value.trim() !== "") return value.trim();
  throw new InvalidArgumentError("Write an address, such as 127.0.0.1 or 0.0.0.0.");
}

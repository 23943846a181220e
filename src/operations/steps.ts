import type { LoggedEvent } from "../events/event.js";
import type { Context } from "./context.js";

/**
 * A long read. At each `yield` its transaction ends and other callers get their turn, so what follows may see later
 * tables. The log only grows: keep to the head that the read began with.
 */
export type Steps<Result> = Generator<undefined, Result, undefined>;

/** What one step may do, in items that each cost a few lookups. */
export const STEP_ITEMS = 250;
const ITEM_BYTES = 4096;

export function isSteps<Result>(value: Result | Steps<Result>): value is Steps<Result> {
  return Object.prototype.toString.call(value) === "[object Generator]";
}

/** Counts work, and says when a step has had enough. */
export class Pace {
  private items = 0;

  isStepFull(items = 1): boolean {
    this.items += items;
    if (this.items < STEP_ITEMS) return false;
    this.items = 0;
    return true;
  }
}

/** How many items it is worth to read an event's text. */
export function weightOfText(seq: number, { log }: Pick<Context, "log">): number {
  return 1 + log.contentBytes(seq) / ITEM_BYTES;
}

/** How many items it is worth to look up the agents or messages that an event lists. */
export function weightOfLists({ data }: LoggedEvent): number {
  return Object.values(data).reduce((sum: number, value) => sum + (Array.isArray(value) ? value.length : 0), 0);
}

export function* mapInSteps<Item, Mapped>(
  items: Iterable<Item>,
  map: (item: Item) => Mapped,
  weigh: (item: Item) => number = () => 1,
): Steps<Mapped[]> {
  const [pace, mapped] = [new Pace(), [] as Mapped[]];
  for (const item of items) {
    mapped.push(map(item));
    if (pace.isStepFull(weigh(item))) yield;
  }
  return mapped;
}

export function* filterInSteps<Item>(
  items: Item[],
  test: (item: Item) => unknown,
  weigh?: (item: Item) => number,
): Steps<Item[]> {
  const passed = yield* mapInSteps(items, test, weigh);
  return items.filter((_, index) => passed[index]);
}

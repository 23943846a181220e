import type { Budget } from "./budget.js";
import { type Character, type Glob, type Name, REPEAT, type Reading, type Sequence } from "./glob.js";

// Both levels match greedily and go back only to the last repeat, so the steps are at most length times length.

/** Whether a path, given as its names, is one that the glob stands for. */
export function matches(glob: Glob, names: readonly string[], budget: Budget): boolean {
  return glob.some((sequence) => matchesNames(sequence, names, budget));
}

function matchesNames(sequence: Sequence<Name>, names: readonly string[], budget: Budget): boolean {
  let next = 0;
  let index = 0;
  let afterRepeat = -1;
  let repeatEnd = 0;
  while (index < names.length) {
    budget.spend(2);
    const item = sequence[next];
    if (item === REPEAT) {
      afterRepeat = ++next;
      repeatEnd = index;
    } else if (item !== undefined && matchesName(item, names[index] as string, budget)) {
      next++;
      index++;
    } else if (afterRepeat >= 0 && isFileName(names[repeatEnd] as string)) {
      next = afterRepeat;
      index = ++repeatEnd;
    } else return false;
  }
  while (sequence[next] === REPEAT) next++;
  return next === sequence.length;
}

function isFileName(name: string): boolean {
  return name !== "" && name !== "." && name !== "..";
}

function matchesName(pattern: Name, name: string, budget: Budget): boolean {
  return typeof pattern === "string" ? pattern === name : pattern.some((each) => matchesReading(each, name, budget));
}

export function matchesReading(reading: Reading, name: string, budget: Budget): boolean {
  budget.spend(1);
  if (typeof reading === "string") return reading === name;
  let next = 0;
  let index = 0;
  let afterRepeat = -1;
  let repeatEnd = 0;
  while (index < name.length) {
    const item = reading[next];
    const point = name.codePointAt(index) as number;
    budget.spend(typeof item === "object" ? 1 + item.ranges.length : 1);
    if (item === REPEAT) {
      afterRepeat = ++next;
      repeatEnd = index;
    } else if (item !== undefined && has(item, point)) {
      next++;
      index += widthOf(point);
    } else if (afterRepeat >= 0) {
      next = afterRepeat;
      repeatEnd += widthOf(name.codePointAt(repeatEnd) as number);
      index = repeatEnd;
    } else return false;
  }
  while (reading[next] === REPEAT) next++;
  return next === reading.length && isFileName(name);
}

function widthOf(point: number): number {
  return point > 0xffff ? 2 : 1;
}

export function has(character: Character, point: number): boolean {
  if (typeof character === "string") return character.codePointAt(0) === point;
  for (const range of character.ranges) if (range[0] <= point && point <= range[1]) return !character.isNegated;
  return character.isNegated;
}

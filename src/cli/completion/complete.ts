import type { Command } from "commander";
import { optionNamed, positionAfter } from "./position.js";
import { FILES } from "./scripts.js";
import { valuesOf } from "./values.js";

/** The lines that answer a shell. The last of `words` is being typed, and may be empty. */
export async function complete(program: Command, words: string[]): Promise<string[]> {
  const current = words.at(-1) ?? "";
  const { command, options, slot, isValueOnly } = positionAfter(program, words.slice(0, -1));
  const fitting = (candidates: string[]): string[] => candidates.filter((line) => line.startsWith(current));
  const [, assignment = "", flag = ""] = (!isValueOnly && /^((--[^=]+)=)/.exec(current)) || [];

  if (!isValueOnly && !assignment && current.startsWith("-")) {
    const reachable = options.filter((option) => optionNamed(option.long ?? "", options) === option);
    return fitting(reachable.map(({ long, description }) => `${long}\t${description}`));
  }
  if (!isValueOnly && !assignment && command.commands.length > 0)
    return fitting(command.commands.map((child) => `${child.name()}\t${child.description()}`));

  const target = assignment ? optionNamed(flag, options) : slot;
  const values = target ? await valuesOf(command, target) : [];
  if (values === FILES) return [FILES];
  // In a list, only the last item is completed.
  const kept = current.slice(0, Math.max(assignment.length, current.lastIndexOf(",") + 1));
  return fitting(values.map((value) => kept + value));
}

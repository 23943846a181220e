// What a harness's own tools do to files. A model may have left an argument out, or given something else.
import type { ToolCall } from "../operations/changes/tool-call.js";
import { isText, type Payload } from "./harness.js";

/** Some harnesses, and some versions of the others, pass a tool's arguments on as JSON text. */
export function parsedArguments(input: unknown): Payload | undefined {
  try {
    return isText(input) ? JSON.parse(input) : (input as Payload | undefined);
  } catch {
    return undefined;
  }
}

function named(path: unknown): string[] | undefined {
  return isText(path) && path !== "" ? [path] : undefined;
}

export function editing(path: unknown, input: unknown): ToolCall | undefined {
  return named(path) && { edits: named(path), input };
}

export function writing(path: unknown, input: unknown): ToolCall | undefined {
  return named(path) && { edits: named(path), replaces: named(path), input };
}

export function reading(path: unknown): ToolCall | undefined {
  return named(path) && { reads: named(path) };
}

export function running(command: unknown, folder?: unknown): ToolCall | undefined {
  return isText(command) ? { command, folder: named(folder)?.[0] } : undefined;
}

/** A patch in the `apply_patch` format, which adds, changes, deletes and moves files. */
export function patching(patch: unknown): ToolCall | undefined {
  const input = [patch].flat().filter(isText).join("\n");
  const lines = input.matchAll(/^[^\S\n\r\u2028\u2029]*\*\*\* ((?:Add|Update|Delete) File|Move to): (.+)$/gm);
  const files = [...lines].map(([, verb, path = ""]) => ({ path: path.trim(), isWhole: verb !== "Update File" }));
  const replaces = files.filter(({ isWhole }) => isWhole).map(({ path }) => path);
  return files.length > 0 ? { edits: files.map(({ path }) => path), replaces, input } : undefined;
}

/** For `HookEvent.finished`. */
export function finishing(...calls: (ToolCall | undefined)[]): ToolCall[] {
  return calls.filter((call) => call !== undefined);
}

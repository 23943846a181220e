import { existsSync, readFileSync } from "node:fs";
import { parseJsonc } from "../jsonc.js";
import type { Payload } from "./harness.js";

/** These files are hints from another program, and any of them may be absent or half written. */
export function peek(path: string, text?: string): Payload {
  try {
    return text === undefined && !existsSync(path) ? {} : parseJsonc(text ?? readFileSync(path, "utf8"), path);
  } catch {
    return {};
  }
}

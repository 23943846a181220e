import * as board from "../../projections/board.js";
import type { Context } from "../context.js";
import { scopeOf, tidyKey } from "./scope.js";

export interface AwaitedKey {
  key: string;
  /** `failed` means that `KEY.error` exists and the key does not. */
  status: "written" | "failed" | "missing";
  version?: number;
}

export function errorKeyOf(key: string): string {
  return `${key}.error`;
}

export function awaitedKeys(keys: string[], typedScope: string | undefined, context: Context): AwaitedKey[] {
  const scope = scopeOf(typedScope, context);
  return keys.map(tidyKey).map((key) => {
    const version = board.current(context.tables, scope, key)?.version;
    if (version) return { key, status: "written", version };
    return { key, status: board.current(context.tables, scope, errorKeyOf(key)) ? "failed" : "missing" };
  });
}

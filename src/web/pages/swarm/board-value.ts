import { call } from "../../data/client.js";
import { type Loading, useLoad } from "../../data/use-query.js";

/** A key's whole value, or null while there is none. */
export function useBoardValue(scope: string, key: string): Loading<string | null> {
  return useLoad(`${scope} ${key}`, async (signal) => {
    // Listed first, since the browser reports every refused request as an error.
    const { entries = [] } = await call("boardRead", { scope, prefix: key, limit: 1 }, { signal });
    const [entry] = entries;
    if (entry?.key !== key) return null;
    return entry.truncated ? ((await call("boardRead", { scope, key }, { signal })).value ?? null) : entry.value;
  });
}

import { useEffect, useState } from "preact/hooks";
import { call, type InputOf, type Method, Refusal, type ResultOf } from "./client.js";
import { revision } from "./live.js";

export interface Loading<Data> {
  data?: Data;
  error?: Refusal;
  /** The answer for this input has not come yet. */
  isPending: boolean;
  reload(): void;
}

export interface LoadOptions {
  /** False for what is costly or cannot change, and for a plan that a person is asked to confirm. */
  isLive?: boolean;
  /** Shows the last input's answer until the next one comes. */
  keepsPrevious?: boolean;
}

/** Loads when `key` changes, and again when the log does. `key` must name everything that `load` depends on. */
export function useLoad<Data>(
  key: string,
  load: (signal: AbortSignal) => Promise<Data>,
  { isLive = true, keepsPrevious = false }: LoadOptions = {},
): Loading<Data> {
  const [answer, setAnswer] = useState<{ key?: string; data?: Data; error?: Refusal }>({});
  const [attempt, setAttempt] = useState(0);

  useEffect(() => {
    const controller = new AbortController();
    const { signal } = controller;
    let [isRunning, isOutdated] = [false, false];
    // One request at a time, so that a slow query is not piled up by a busy team.
    const run = async (): Promise<void> => {
      isOutdated = isRunning;
      if (isRunning) return;
      isRunning = true;
      const [outcome] = await Promise.allSettled([load(signal)]);
      if (signal.aborted) return;
      if (outcome.status === "fulfilled") setAnswer({ key, data: outcome.value });
      else setAnswer((last) => ({ ...(last.key === key && last), key, error: Refusal.from(outcome.reason) }));
      isRunning = false;
      if (isOutdated) void run();
    };
    void run();
    const unsubscribe = isLive ? revision.subscribe(run) : undefined;
    return () => {
      controller.abort();
      unsubscribe?.();
    };
  }, [key, isLive, attempt]);

  const isPending = answer.key !== key;
  return {
    data: isPending && !keepsPrevious ? undefined : answer.data,
    error: isPending ? undefined : answer.error,
    isPending,
    reload: () => setAttempt((count) => count + 1),
  };
}

export function useQuery<Name extends Method>(
  method: Name,
  input: InputOf<Name>,
  options?: LoadOptions,
): Loading<ResultOf<Name>> {
  return useLoad(JSON.stringify([method, input]), (signal) => call(method, input, { signal }), options);
}

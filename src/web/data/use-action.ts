import { useEffect, useRef, useState } from "preact/hooks";
import { Refusal } from "./client.js";
import { connection, refresh } from "./live.js";
import { toast } from "./toast.js";

export interface Action {
  isBusy: boolean;
  error?: Pick<Refusal, "message" | "hint"> & { dismiss(): void };
  /** `work` may give the words that confirm it, which it takes from what came back. */
  run(work: () => Promise<string | undefined>): Promise<void>;
}

export function useAction(): Action {
  const [isBusy, setIsBusy] = useState(false);
  const [refusal, setRefusal] = useState<Refusal>();
  // A second click can come before the first has been drawn.
  const isRunning = useRef(false);
  const isShown = useRef(true);
  useEffect(
    () => () => {
      isShown.current = false;
    },
    [],
  );
  const dismiss = (): void => setRefusal(undefined);
  useEffect(() => refusal && whenOutdated(dismiss), [refusal]);
  return {
    isBusy,
    error: refusal && { message: refusal.message, hint: refusal.hint, dismiss },
    async run(work) {
      if (isRunning.current) return;
      isRunning.current = true;
      setIsBusy(true);
      dismiss();
      try {
        const text = await work();
        if (text) toast.set({ text });
      } catch (error) {
        // Its row or dialog may have gone meanwhile.
        if (isShown.current) setRefusal(Refusal.from(error));
        else toast.set({ text: Refusal.from(error).message });
      }
      isRunning.current = false;
      setIsBusy(false);
      refresh();
    },
  };
}

/** An error goes once the person types or moves on, or the server is back. */
function whenOutdated(dismiss: () => void): () => void {
  const listening = new AbortController();
  for (const type of ["input", "hashchange"]) addEventListener(type, dismiss, { signal: listening.signal });
  const unsubscribe = connection.subscribe((state) => state === "live" && dismiss());
  return () => {
    listening.abort();
    unsubscribe();
  };
}

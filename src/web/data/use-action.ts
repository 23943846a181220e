import { useState } from "preact/hooks";
import { Cell } from "./cell.js";
import { Refusal } from "./client.js";
import { refresh } from "./live.js";

/** What the last action did. */
export const toast = new Cell<{ text: string } | null>(null);

export interface Action {
  isBusy: boolean;
  error?: Refusal;
  /** `work` may give the words that confirm it. */
  run(work: () => Promise<string | undefined>): Promise<void>;
}

export function useAction(): Action {
  const [state, setState] = useState<Omit<Action, "run">>({ isBusy: false });
  return {
    ...state,
    async run(work) {
      if (state.isBusy) return;
      setState({ isBusy: true });
      try {
        const text = await work();
        if (text) toast.set({ text });
        setState({ isBusy: false });
        refresh();
      } catch (error) {
        setState({ isBusy: false, error: Refusal.from(error) });
      }
    },
  };
}

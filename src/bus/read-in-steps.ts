import { isSteps, type Steps } from "../operations/steps.js";
import type { Store } from "../store/store.js";

/** Runs a read to its end. Each of its steps has a transaction of its own, and the event loop turns between them. */
export async function readInSteps<Result>(store: Store, start: () => Result | Steps<Result>): Promise<Result> {
  let steps: Steps<Result> | undefined;
  const next = (): IteratorResult<undefined, Result> => {
    const work = steps ?? start();
    if (!isSteps(work)) return { done: true, value: work };
    steps = work;
    return work.next();
  };
  for (;;) {
    const { done, value } = await store.read(next);
    if (done) return value;
    await new Promise(setImmediate);
  }
}

/** Looks that follow each other this closely are one visit. */
const VISIT_MILLISECONDS = 15 * 60 * 1000;

/** Where the log ended, and when that was seen. */
export interface Look {
  position: number;
  at: number;
}

export interface LastLook extends Look {
  /** The look that its summary began at. */
  before?: Look | undefined;
}

/** Where a summary begins: at the end of the visit before this one, so that looking twice erases nothing. */
export function summaryStart(last: LastLook | undefined, now: number): Look | undefined {
  if (!last) return undefined;
  return Math.abs(now - last.at) < VISIT_MILLISECONDS ? last.before : { position: last.position, at: last.at };
}

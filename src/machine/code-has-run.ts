import type { EventEmitter } from "node:events";

/** The process's event by which a bundle tells its loader that the compiled code is worth keeping. */
export const CODE_HAS_RUN = "postbook:code-has-run";

export function codeHasRun(what: "start" | "calls"): void {
  (process as EventEmitter).emit(CODE_HAS_RUN, what);
}

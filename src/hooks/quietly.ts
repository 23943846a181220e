import { recordFault } from "../harnesses/faults.js";

/** Runs a program whose errors nobody would see. They are recorded for `doctor`, and it ends with this status. */
export function runQuietly(faultStatus: number, work: () => Promise<void>): void {
  const giveUp = (error: unknown): never => {
    recordFault(process.argv.slice(2, 4).join(" "), error);
    process.exit(faultStatus);
  };
  process.on("uncaughtException", giveUp);
  // All output is written synchronously, and Node's own winding down is time that the harness waits for.
  work().then(() => process.exit(), giveUp);
}

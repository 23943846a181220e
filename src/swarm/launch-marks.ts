// What a launch's processes inherit, and are known by once they have detached themselves.
import { hash } from "node:crypto";
import { pidsWithResidentLimit, pidsWithVariable } from "../machine/processes.js";

const PEBIBYTE_IN_KILOBYTES = 2 ** 40;

/**
 * Servers such as nginx and Redis write their title over their variables, and `env -i` clears them. Resource limits
 * survive both. Linux does not enforce the one on resident memory, so an enormous value there can stand for the launch.
 */
function residentKilobytesOf(id: string): number {
  return PEBIBYTE_IN_KILOBYTES + Number.parseInt(hash("sha256", id).slice(0, 10), 16);
}

/** A shell command that marks its shell and all that this starts. Under a lower hard limit it fails, and says nothing. */
export function markingCommand(id: string): string {
  return process.platform === "linux" ? `ulimit -S -m ${residentKilobytesOf(id)} 2> /dev/null` : ":";
}

export function pidsMarkedBy(ids: string[]): number[] {
  return [
    ...pidsWithVariable(new Set(ids.map((id) => `POSTBOOK_LAUNCH=${id}`))),
    ...pidsWithResidentLimit(new Set(ids.map((id) => residentKilobytesOf(id) * 1024))),
  ];
}

import { existsSync } from "node:fs";
import { dirname, join } from "node:path";

export const OPT_OUT_FILE = ".postbook-disable";

/** Whether everything that Postbook does by itself is switched off, for this process or this folder. */
export function isSwitchedOff(folder: string): boolean {
  if (/^(1|true)$/i.test(process.env.POSTBOOK_DISABLE ?? "")) return true;
  for (let above = folder; !existsSync(join(above, OPT_OUT_FILE)); above = dirname(above)) {
    if (above === dirname(above)) return false;
  }
  return true;
}

import { homedir } from "node:os";
import { resolve } from "node:path";

export function homePath(given: string | undefined = process.env.POSTBOOK_HOME): string {
  // No shell expands the tilde in a harness's configuration file.
  return resolve((given?.trim() || "~/.postbook").replace(/^~(?=$|\/)/, () => homedir()));
}

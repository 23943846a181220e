import { existsSync, linkSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { errorCode } from "../errors.js";
import { explainStoreError } from "../store-errors.js";
import { homePath } from "./paths.js";
import { randomBytes } from "./random.js";

export interface Home {
  path: string;
  store: string;
  doorbell: string;
  /** Tells this machine's processes and folders from another's. A host name would change with the network. */
  machine: string;
}

/** Makes the home if it is new. It is private, since whoever can open the store can do anything. */
export function prepareHome(given?: string): Home {
  const path = homePath(given);
  const store = join(path, "postbook.db");
  try {
    mkdirSync(path, { recursive: true, mode: 0o700 });
    return { path, store, doorbell: join(path, "doorbell"), machine: lastingRandom(join(path, "machine-id"), 6) };
  } catch (error) {
    throw explainStoreError(error, store);
  }
}

/** Unlike the machine's id, it is never in the log. */
export function machineKey(home: string): string {
  return lastingRandom(join(home, "machine-key"), 32);
}

function lastingRandom(file: string, bytes: number): string {
  if (!existsSync(file)) {
    const id = randomBytes(bytes).toString("hex");
    // A link appears whole or not at all, and only the first of several racing processes makes it.
    try {
      writeFileSync(`${file}.${id}`, id, { mode: 0o600, flush: true });
      unlessPresent(() => linkSync(`${file}.${id}`, file));
    } finally {
      rmSync(`${file}.${id}`, { force: true });
    }
  }
  return readFileSync(file, "utf8").trim();
}

export function unlessPresent(create: () => void): void {
  try {
    create();
  } catch (error) {
    if (errorCode(error) !== "EEXIST") throw error;
  }
}

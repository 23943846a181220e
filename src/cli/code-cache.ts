import type { EventEmitter } from "node:events";
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Script } from "node:vm";
import { CODE_HAS_RUN } from "../machine/code-has-run.js";
import { homePath } from "../machine/paths.js";

/** The build puts a digest of the bundles here. V8 itself checks only a source's length. */
declare const BUILD_ID: string;

const WORTHWHILE_GROWTH = 1.05;
const required = new Map<string, unknown>();

/**
 * Runs a bundle from V8's compiled form, which saves about a third of Postbook's own start-up.
 * Node has this built in only from version 22. The cache is code, so it lives in the private home.
 */
export function runBundle(name: string, hook?: { input: string; kind: string }): void {
  const filename = join(__dirname, name);
  const cache = join(homePath(), "cache", `${hook ? `${hook.kind}.` : ""}${name}-${process.version}-${BUILD_ID}`);
  const cachedData = load(cache);
  // The build has wrapped the bundle in a function, since doing that here would copy all of it.
  const script = new Script(readFileSync(filename, "latin1"), { filename, cachedData });
  // At exit, V8 has also compiled the functions that a run needs.
  let savedBytes = script.cachedDataRejected ? 0 : (cachedData?.length ?? 0);
  const saveIfGrown = (): void => {
    const data = script.createCachedData();
    if (data.length < savedBytes * WORTHWHILE_GROWTH) return;
    savedBytes = data.length;
    save(data, cache);
  };
  if (savedBytes === 0) process.on("exit", saveIfGrown);
  // A server may never exit cleanly, and its first run may have had no call.
  (process as EventEmitter).on(CODE_HAS_RUN, (what) => (what === "calls" || savedBytes === 0) && saveIfGrown());
  script.runInThisContext()(Object.assign(quickRequire, require), module, filename, __dirname, hook?.input);
}

/** A bundle asks for `node:fs` once for each of its source files, and `require` takes its time over each. */
function quickRequire(name: string): unknown {
  if (!required.has(name)) required.set(name, require(name));
  return required.get(name);
}

/** V8 crashes on a damaged cache. The file holds it twice, since comparing is far quicker than loading a checksum. */
function load(cache: string): Buffer | undefined {
  if (!existsSync(cache)) return undefined;
  const both = readFileSync(cache);
  const first = both.subarray(0, both.length / 2);
  return first.length > 0 && first.equals(both.subarray(first.length)) ? first : undefined;
}

function save(data: Buffer, cache: string): void {
  const folder = dirname(cache);
  const partial = `${cache}.${process.pid}`;
  try {
    // Not recursive: `--help` must not make a home.
    if (!existsSync(folder)) mkdirSync(folder, { mode: 0o700 });
    // The folder holds other files too.
    for (const file of readdirSync(folder))
      if (file.includes(".cjs-v") && !file.includes(BUILD_ID)) rmSync(join(folder, file));
    try {
      writeFileSync(partial, Buffer.concat([data, data]), { flush: true });
      renameSync(partial, cache);
    } finally {
      rmSync(partial, { force: true });
    }
  } catch {
    // Without a cache the next start is only slower.
  }
}

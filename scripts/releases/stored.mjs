// What a release stores, as written by its own build.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { gunzipSync, gzipSync } from "node:zlib";
import { programOf } from "./build.mjs";
import { importFrom } from "./import-from.mjs";
import { viewsOf } from "./views.mjs";

const MOST_SEEDS = 20;
/** Enough for one run to reach the rarest events. */
const STEPS = 2500;
const EXPORT_BYTES = 64 * 1024 * 1024;
const SIMULATOR = `
  export { simulate } from "./test/simulator/simulate.ts";
  export { EVENT_VERSIONS } from "./src/events/catalog.ts";`;

const postbook = (tree, { root, env }, ...words) =>
  execFileSync(process.execPath, [programOf(tree), ...words], { cwd: root, env, maxBuffer: EXPORT_BYTES });

/** The home of the first seed whose run holds every type of event. */
async function simulatedHome(tree, scratch) {
  const { simulate, EVENT_VERSIONS } = await importFrom(tree, SIMULATOR, scratch);
  let missing = [];
  for (let seed = 1; seed <= MOST_SEEDS; seed++) {
    const home = join(scratch.root, `seed-${seed}`);
    const types = new Set((await simulate(seed, home, { steps: STEPS, keeps: true })).map(({ type }) => type));
    missing = Object.keys(EVENT_VERSIONS).filter((type) => !types.has(type));
    if (missing.length === 0) return home;
  }
  throw new Error(`No seed writes every type of event. Give the simulator a step for: ${missing.join(", ")}.`);
}

export async function makeStore(tree, scratch) {
  const { open } = await import(pathToFileURL(join(tree, "dist/index.js")));
  const bus = await open({ home: await simulatedHome(tree, scratch) });
  try {
    const { head } = await bus.verify();
    const { file } = await bus.backup({ file: join(scratch.root, "frozen.db") });
    const views = await viewsOf(bus, head.seq);
    return { store: gzipSync(readFileSync(file)), contents: JSON.stringify({ head, views }, null, 1) };
  } finally {
    await bus.close();
  }
}

export function makeExport(tree, scratch, store) {
  writeFileSync(join(scratch.folder(".postbook"), "postbook.db"), gunzipSync(store));
  return gzipSync(postbook(tree, scratch, "export"));
}

function otherThan(value, name) {
  if (typeof value === "boolean") return !value;
  if (typeof value === "number") return value + 1;
  if (name === "changes.guard") return "warn";
  return /url|relay/.test(name) ? "https://postbook.invalid" : "true";
}

/** No setting keeps its default, so that one which is no longer read shows. */
export function makeConfig(tree, scratch) {
  const { file, settings } = JSON.parse(postbook(tree, scratch, "config", "--json"));
  for (const [name, value] of Object.entries(settings))
    postbook(tree, scratch, "config", name, `${otherThan(value, name)}`);
  return readFileSync(file);
}

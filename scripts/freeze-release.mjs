// `node scripts/freeze-release.mjs` builds the last commit, and records what it offers and what it stores, under its version.
// It never overwrites a file: it only adds those that the release's folder lacks.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { buildRelease } from "./releases/build.mjs";
import { CHECKOUT, frozenFile, tagOf } from "./releases/folders.mjs";
import { gatherNames } from "./releases/names.mjs";
import { makeConfig, makeExport, makeStore } from "./releases/stored.mjs";
import { createScratch } from "./scratch.mjs";

const release = tagOf(CHECKOUT);

function write(name, contents) {
  const file = frozenFile(release, name);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, contents, { flag: "wx" });
  console.log(`wrote ${file}`);
}

const STEPS = {
  async "store.db.gz"(tree, scratch) {
    const { store, contents } = await makeStore(tree, scratch);
    write("store.json", contents);
    return store;
  },
  "export.jsonl.gz": (tree, scratch) => makeExport(tree, scratch, readFileSync(frozenFile(release, "store.db.gz"))),
  "config.json": makeConfig,
  "names.txt": async (tree) => `${(await gatherNames(tree)).join("\n")}\n`,
};

const steps = Object.entries(STEPS).filter(([name]) => !existsSync(frozenFile(release, name)));
if (steps.length === 0) throw new Error(`${release} is frozen already, and a release's files are never rewritten.`);

const workshop = createScratch();
try {
  const tree = buildRelease("HEAD", workshop);
  // The simulator runs inside this process, and inherited variables may belong to a live agent.
  for (const name of Object.keys(process.env)) delete process.env[name];
  Object.assign(process.env, workshop.env);
  for (const [name, make] of steps) {
    const scratch = createScratch();
    try {
      write(name, await make(tree, scratch));
    } finally {
      scratch.remove();
    }
  }
} finally {
  workshop.remove();
}

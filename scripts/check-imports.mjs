// Imports point one way, in no circle, and reach the store only through the door. docs/internals/architecture.md says why.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";

const LAYERS = [
  ["machine"],
  ["events", "globs", "shell", "sealed"],
  ["projections"],
  ["store"],
  ["operations"],
  ["bus"],
  ["harnesses"],
  ["wake"],
  ["doctor", "swarm"],
  ["api", "cli", "hooks"],
  ["web"],
];
const BUS = LAYERS.findIndex(([folder]) => folder === "bus");
/** What the layers above the bus may have of it and of the store. Choosing a backend and restoring have to work with no store open. */
const OUTWARD =
  /^src\/(bus\/(door|open-door|open|caller)|store\/(activity|restore|backends\/(choice|status|switching|postgres-url)))\.ts$/;
/** These would let them make up an operation of their own, and so be handed the store. */
const DEFINERS = /\b(query|command|action|task|internal)\b/;

const faults = [];

/** Files at the top of `src`, such as errors and limits, are below every layer. */
function layerOf(path) {
  const [folder, ...rest] = path.replace(/^src\//, "").split("/");
  if (rest.length === 0 || !/^(src|hooks)\//.test(path)) return -1;
  const layer = LAYERS.findIndex((folders) => folders.includes(folder));
  if (layer < 0) faults.push(`${path} is in a folder that belongs to no layer.`);
  return layer;
}

function importsOf(file) {
  const found = readFileSync(file, "utf8").matchAll(/(?:(\{[^}]*\}) )?(?:from|import)\s*\(?"(\.[^"]+)\.js"/g);
  return [...found].map(([, names = "", stem]) => {
    const path = join(dirname(file), stem);
    return { names, written: `${stem}.js`, target: existsSync(`${path}.tsx`) ? `${path}.tsx` : `${path}.ts` };
  });
}

function check(file, { names, written, target }) {
  const fault = (why) => faults.push(`${file} imports ${written}, ${why}.`);
  if (layerOf(target) > layerOf(file)) fault("from a later layer");
  if (layerOf(file) <= BUS) return;
  if (/^src\/(bus|store)\//.test(target) && !OUTWARD.test(target)) fault("which lies behind the door");
  if (target === "src/operations/operation.ts" && DEFINERS.test(names))
    fault("to define an operation outside src/operations");
}

const files = ["src", "hooks"]
  .filter(existsSync)
  .flatMap((root) => readdirSync(root, { recursive: true }).map((name) => join(root, name)))
  .filter((file) => /\.tsx?$/.test(file));
const graph = new Map(files.map((file) => [file, importsOf(file)]));
for (const [file, imports] of graph) for (const each of imports) check(file, each);

const visited = new Set();
function findCircles(file, path) {
  if (path.includes(file))
    return void faults.push(`These import each other: ${path.slice(path.indexOf(file)).join(", ")}.`);
  if (visited.has(file)) return;
  visited.add(file);
  for (const { target } of graph.get(file) ?? []) findCircles(target, [...path, file]);
}
for (const file of files) findCircles(file, []);

console.log([...new Set(faults)].join("\n") || "Every import points the right way.");
process.exitCode = faults.length > 0 ? 1 : 0;

// Imports point one way, from a later layer to an earlier one. docs/architecture.md says why.
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";

const LAYERS = [
  ["events", "globs", "sealed"],
  ["projections"],
  ["operations"],
  ["bus"],
  ["harnesses", "wake"],
  ["doctor", "swarm"],
  ["api", "cli", "hooks"],
  ["web"],
];

const root = process.argv[2] ?? "src";
const faults = [];

/** Files at the top, such as errors and limits, are below every layer. */
function layerOf(path) {
  const [folder, ...rest] = relative(root, path).split(sep);
  if (rest.length === 0 || folder === "..") return -1;
  const layer = LAYERS.findIndex((folders) => folders.includes(folder));
  if (layer < 0) faults.push(`${path} is in a folder that belongs to no layer.`);
  return layer;
}

for (const name of readdirSync(root, { recursive: true }).filter((file) => /\.tsx?$/.test(file))) {
  const file = join(root, name);
  const layer = layerOf(file);
  for (const [, target] of readFileSync(file, "utf8").matchAll(/(?:from|import)\s*\(?"(\.[^"]+)"/g)) {
    if (layerOf(join(dirname(file), target)) > layer) faults.push(`${file} imports ${target}, from a later layer.`);
  }
}

console.log(faults.join("\n") || "Every import points the right way.");
process.exitCode = faults.length > 0 ? 1 : 0;

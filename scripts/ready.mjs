// Installs and builds if that is needed, so that `npm test` or `npm run demo` can be the first command after a clone.
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";

const changedAt = (path) => (existsSync(path) ? statSync(path).mtimeMs : 0);
const filesIn = (folder) => readdirSync(folder, { recursive: true }).map((name) => join(folder, name));
const npm = (...args) => execFileSync("npm", args, { stdio: ["ignore", 2, 2] });

if (changedAt("node_modules/.package-lock.json") < changedAt("package-lock.json")) {
  console.error("Installing dependencies. On Node 20, SQLite may be compiled, which takes about two minutes.");
  npm("ci", "--include=dev");
}

const sources = ["package.json", ...["src", "hooks", "migrations", "scripts"].flatMap(filesIn)];
const builtAt = changedAt("dist/index.js");
if (sources.some((source) => changedAt(source) > builtAt)) npm("run", "--silent", "build");

// npm runs this after installing a clone's dependencies, before packing, and in its own clone of a git URL.
import { execFileSync } from "node:child_process";
import { existsSync, lstatSync, mkdirSync, realpathSync, unlinkSync } from "node:fs";
import { join } from "node:path";

/**
 * To prepare a git URL, npm runs `npm install` in a temporary clone. That inherits `--global`, so it installs no
 * build tool, and puts a link to the clone where the package is about to be unpacked. npm then deletes the clone
 * and reports success.
 *
 * Making that link also deletes whatever dependencies npm has unpacked there so far. A package that has
 * `bundleDependencies` is prepared before any of them, which is the only reason that package.json bundles mitt.
 */
function removeLinkToClone() {
  const { _PACOTE_NO_PREPARE_: isGitInstall, npm_config_global_prefix: prefix } = process.env;
  if (!isGitInstall || !prefix) return;
  const target = join(prefix, "lib/node_modules/postbook");
  if (!existsSync(target) || !lstatSync(target).isSymbolicLink() || realpathSync(target) !== process.cwd()) return;
  unlinkSync(target);
  mkdirSync(target);
}

removeLinkToClone();
// The build needs no install script, and SQLite's may take minutes.
if (!existsSync("node_modules/esbuild"))
  execFileSync("npm", ["ci", "--global=false", "--include=dev", "--ignore-scripts"], { stdio: ["ignore", 2, 2] });
await import("./build.mjs");

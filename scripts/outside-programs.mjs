// Programs that only tests run. They are large, so they are kept out of the dependencies, in a folder of their own.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

export const OUTSIDE = resolve(process.env.POSTBOOK_TEST_HARNESSES ?? join(tmpdir(), "postbook-harnesses"));

/** Each version is exact. `npm:NAME@VERSION` installs a package under another name. */
export function installFromNpm(folder, versions) {
  const isInstalled = ([name, version]) => {
    const manifest = join(folder, "node_modules", name, "package.json");
    return existsSync(manifest) && JSON.parse(readFileSync(manifest, "utf8")).version === version.split("@").at(-1);
  };
  const wanted = Object.entries(versions);
  if (wanted.every(isInstalled)) return;
  mkdirSync(folder, { recursive: true });
  const flags = ["--prefix", folder, "--save-exact", "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"];
  const packages = wanted.map(([name, version]) => `${name}@${version}`);
  execFileSync("npm", ["install", ...flags, ...packages], { cwd: folder, stdio: "inherit" });
}

/** `packages` gives the package of each command. False without micromamba: the suites that need them are then skipped. */
export function installFromConda(folder, packages) {
  if (Object.keys(packages).every((command) => existsSync(join(folder, "bin", command)))) return true;
  try {
    const options = ["--quiet", "--yes", "--prefix", folder, "--channel", "conda-forge"];
    execFileSync("micromamba", ["create", ...options, ...Object.values(packages)], { stdio: "inherit" });
    return true;
  } catch (error) {
    if (error.code !== "ENOENT") throw error;
    console.warn(`Not installed: ${Object.values(packages).join(", ")}. That needs micromamba.`);
    return false;
  }
}

export function linkCommand(bin, command, target) {
  mkdirSync(bin, { recursive: true });
  rmSync(join(bin, command), { force: true });
  symlinkSync(target, join(bin, command));
  if (!existsSync(join(bin, command))) throw new Error(`${command} was not installed: there is no ${target}.`);
}

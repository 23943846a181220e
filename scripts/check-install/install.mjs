import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

export const COMMAND_MILLISECONDS = 60_000;

/** On Node 20 SQLite may be compiled, and unoptimised that takes seconds in place of minutes. */
const QUICK_COMPILE = { CFLAGS: "-O0", CXXFLAGS: "-O0", JOBS: "max" };

/** npm alone keeps the caller's environment, which says how to reach the registry. */
function npm(args, cwd) {
  const env = { ...process.env, ...QUICK_COMPILE };
  return execFileSync("npm", args, { cwd, env, encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] }).trim();
}

function tarball(scratch) {
  const folder = scratch.folder("my downloads");
  npm(["pack", "--loglevel=warn", "--pack-destination", folder]);
  const file = join(folder, readdirSync(folder)[0]);
  console.log(`Packed ${statSync(file).size} bytes.`);
  return [file];
}

function gitUrl(scratch) {
  const url = `git+${pathToFileURL(process.cwd())}#${scratch.git(process.cwd(), "rev-parse", "HEAD")}`;
  return ["--allow-git=all", url];
}

/** Installs into an empty prefix. Each user then has a home of their own, and `postbook` on their path. */
export function install(scratch, { isFromGit }) {
  const prefix = scratch.folder("my prefix");
  const source = isFromGit ? gitUrl(scratch) : tarball(scratch);
  console.log(`Installing ${source.join(" ")} with Node ${process.versions.node} and npm ${npm(["--version"])}.`);
  npm(["install", "--global", "--prefix", prefix, ...source], scratch.root);

  return {
    newUser() {
      const cwd = mkdtempSync(join(scratch.root, "my home "));
      const env = { ...scratch.env, HOME: cwd, PATH: `${join(prefix, "bin")}:${scratch.env.PATH}` };
      const run = (command, args, options) =>
        execFileSync(command, args, {
          cwd,
          env,
          encoding: "utf8",
          stdio: "pipe",
          timeout: COMMAND_MILLISECONDS,
          ...options,
        });
      const program = join(prefix, "bin/postbook");
      const postbook = (...args) => run(program, args);
      return { cwd, env, run, program, postbook, packageFolder: join(prefix, "lib/node_modules/postbook") };
    },
  };
}

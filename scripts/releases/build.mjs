import { execFileSync, spawnSync } from "node:child_process";
import { realpathSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { CHECKOUT } from "./folders.mjs";

export const programOf = (tree) => join(tree, "dist/postbook.cjs");

function requireCommit(revision) {
  const { status, stdout } = spawnSync("git", ["rev-parse", "--verify", "--quiet", `${revision}^{commit}`], {
    cwd: CHECKOUT,
    encoding: "utf8",
  });
  if (status === 0) return stdout.slice(0, 7);
  throw new Error(
    `${revision} is not in this clone. Run \`git fetch --tags\`, with --unshallow if the clone is shallow.`,
  );
}

/** Builds a commit in the scratch folder, with this checkout's packages. Returns its tree. */
export function buildRelease(release, scratch) {
  const tree = scratch.folder(requireCommit(release));
  const archive = `${tree}.tar`;
  execFileSync("git", ["archive", "--output", archive, release], { cwd: CHECKOUT });
  execFileSync("tar", ["-xf", archive], { cwd: tree });
  symlinkSync(realpathSync(join(CHECKOUT, "node_modules")), join(tree, "node_modules"));
  execFileSync(process.execPath, ["scripts/build.mjs"], { cwd: tree, env: scratch.env, stdio: "inherit" });
  return tree;
}

import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const PROJECT = fileURLToPath(new URL("../..", import.meta.url));

function pack(box, folder) {
  const output = execFileSync("npm", ["pack", "--ignore-scripts", "--silent", "--pack-destination", box.root], {
    cwd: folder,
    env: box.env,
    encoding: "utf8",
  });
  return join(box.root, output.trim().split("\n").at(-1));
}

function copyOfProject(box, name, parts) {
  const folder = box.folder(name);
  for (const part of ["package.json", ...parts]) cpSync(join(PROJECT, part), join(folder, part), { recursive: true });
  const manifest = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  // Some versions of npm run `prepare` whatever they are told.
  const save = (changes) =>
    writeFileSync(join(folder, "package.json"), JSON.stringify({ ...manifest, scripts: {}, ...changes }));
  save();
  return { folder, save };
}

export function packCurrent(box) {
  return pack(box, copyOfProject(box, "current", ["dist"]).folder);
}

/** A later release, with a migration and a changed projection. */
export function packNext(box) {
  const parts = ["src", "hooks", "scripts", "migrations", "roles", "tsconfig.json", "tsconfig.types.json"];
  const { folder, save } = copyOfProject(box, "next", parts);
  symlinkSync(join(PROJECT, "node_modules"), join(folder, "node_modules"));
  const edit = (file, from, to) => {
    const text = readFileSync(join(folder, file), "utf8");
    if (!text.includes(from)) throw new Error(`${file} no longer has ${from}`);
    writeFileSync(join(folder, file), text.replace(from, to));
  };
  save({ version: "99.0.0" });
  edit("src/events/migrations.ts", "= [log]", '= [log, "CREATE TABLE added_later (x)"]');
  edit("src/projections/roster.ts", "version: ", "version: 1 + ");
  edit("src/projections/roster.ts", "branch TEXT", "branch TEXT, added_later TEXT");
  execFileSync(process.execPath, ["scripts/build.mjs"], { cwd: folder, env: box.env });
  return pack(box, folder);
}

/** Unpacks a release where `npm install -g` would put it, over the last one, and makes it the sandbox's `postbook`. */
export function installPacked(box, tarball) {
  const modules = box.folder("prefix/node_modules");
  rmSync(join(modules, "postbook"), { recursive: true, force: true });
  mkdirSync(join(modules, "postbook"));
  execFileSync("tar", ["-xzf", tarball, "--strip-components=1", "-C", join(modules, "postbook")]);
  if (!existsSync(join(modules, "better-sqlite3")))
    symlinkSync(join(PROJECT, "node_modules/better-sqlite3"), join(modules, "better-sqlite3"));
  box.program = join(modules, "postbook/dist/postbook.cjs");
  rmSync(join(box.root, "bin/postbook"));
  symlinkSync(box.program, join(box.root, "bin/postbook"));
}

import { existsSync, mkdirSync, readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { checkoutAbove } from "../../machine/paths.js";
import { readConfig } from "../setup/plan.js";
import type { Setup, Target } from "../setup/setup.js";
import type { LaunchSpec } from "./engine.js";

export function targetOf({ name }: Setup, { tools }: LaunchSpec): Target {
  return { harness: name, tools, isLaunch: true };
}

/** What `postbook install` would make of the harness's file of this name, if that held `before`. */
export function installedText(setup: Setup, spec: LaunchSpec, name: string, before = ""): string {
  return setup
    .files(targetOf(setup, spec), spec.home)
    .filter(({ path }) => basename(path) === name)
    .reduce((text, file) => file.add(text), before);
}

/** Whether the user's or the project's file of this name already runs Postbook's hooks. A second set would run too. */
export function hasInstalledHooks(setup: Setup, { cwd, home }: LaunchSpec, name: string): boolean {
  return [undefined, checkoutAbove(cwd)]
    .flatMap((project) => setup.files({ harness: setup.name, project }, home))
    .some(({ path }) => basename(path) === name && readConfig(path).includes(` hook ${setup.name}`));
}

/** Returns the file's path. */
export function writeOwn({ folder }: LaunchSpec, name: string, text: string): string {
  const path = join(folder, name);
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  // It must never write through a link into the user's own files.
  writeFileSync(path, text, { mode: 0o600, flag: "wx" });
  return path;
}

/** For a program that takes no extra configuration: links what `own` lacks to the user's folder, sign-in included. */
export function linkTheRest(users: string, own: string): void {
  for (const name of existsSync(users) ? readdirSync(users) : []) {
    if (!existsSync(join(own, name))) symlinkSync(join(users, name), join(own, name));
  }
}

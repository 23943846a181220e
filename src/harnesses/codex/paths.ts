import { homedir } from "node:os";
import { join } from "node:path";
import type { Whereabouts } from "../setup/setup.js";

export function codexFolder({ project, profile = process.env.CODEX_HOME }: Whereabouts = {}): string {
  return project ? join(project, ".codex") : profile || join(homedir(), ".codex");
}

export function configPath(where: Whereabouts): string {
  return join(codexFolder(where), "config.toml");
}

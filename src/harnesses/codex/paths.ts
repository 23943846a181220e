import { homedir } from "node:os";
import { join } from "node:path";

export function codexFolder({ project }: { project?: string | undefined } = {}): string {
  return project ? join(project, ".codex") : process.env.CODEX_HOME || join(homedir(), ".codex");
}

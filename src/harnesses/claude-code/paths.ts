import { homedir } from "node:os";
import { join } from "node:path";

export function claudeFolder(profile: string | undefined = process.env.CLAUDE_CONFIG_DIR): string {
  return profile || join(homedir(), ".claude");
}

import { existsSync, readdirSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { checkoutAbove } from "../../machine/paths.js";

export function claudeFolder(profile: string | undefined = process.env.CLAUDE_CONFIG_DIR): string {
  return profile || join(homedir(), ".claude");
}

/** An administrator's settings files, the weightiest first. */
export function managedSettings(): string[] {
  const folder = process.platform === "darwin" ? "/Library/Application Support/ClaudeCode" : "/etc/claude-code";
  const dropIns = join(folder, "managed-settings.d");
  const names = existsSync(dropIns) ? readdirSync(dropIns).filter((name) => name.endsWith(".json")) : [];
  return [
    ...names
      .sort()
      .reverse()
      .map((name) => join(dropIns, name)),
    join(folder, "managed-settings.json"),
  ];
}

/** Those that a session in this folder reads. */
export function projectSettings(folder: string): string[] {
  return [
    join(folder, ".claude/settings.json"),
    join(folder, ".claude/settings.local.json"),
    join(checkoutAbove(folder) ?? folder, ".claude/settings.local.json"),
  ];
}

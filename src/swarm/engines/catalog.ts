import type { EngineName } from "../../events/catalog.js";
import { claudeCode } from "./claude-code.js";
import { codex } from "./codex.js";
import { copilot } from "./copilot.js";
import type { Engine } from "./engine.js";
import { gemini } from "./gemini.js";
import { opencode } from "./opencode.js";
import { pi } from "./pi.js";
import { reasonix } from "./reasonix.js";
import { zulu } from "./zulu.js";

export const ENGINE_CATALOG: Record<EngineName, Engine> = {
  "claude-code": claudeCode,
  codex,
  opencode,
  copilot,
  pi,
  gemini,
  reasonix,
  zulu,
};

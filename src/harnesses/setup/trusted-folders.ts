import { dirname } from "node:path";
import { isWithin, throughLinks } from "../../machine/paths.js";
import { peek } from "../peek.js";
import type { Switch } from "./setup.js";

/** For the trustedFolders.json of Gemini CLI and Qwen Code. Of the rules that cover a folder, the longest counts. */
export function distrust(path: string, folder: string): Switch[] {
  const [nearest] = Object.entries(peek(path))
    .filter(([rule, level]) =>
      isWithin(throughLinks(folder), throughLinks(level === "TRUST_PARENT" ? dirname(rule) : rule)),
    )
    .map(([rule]) => rule)
    .sort((left, right) => right.length - left.length);
  if (nearest === undefined) return [];
  const remedy = 'To trust that folder, change it to "TRUST_FOLDER", and restart your sessions.';
  return [{ path, key: [nearest], isOff: (level) => level === "DO_NOT_TRUST", stops: "tools", remedy }];
}

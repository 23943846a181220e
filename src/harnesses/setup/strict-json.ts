// Postbook reads JSON as people save it. A harness that is stricter ignores the whole file, or does not start.

import { createScanner } from "jsonc-parser";
import { type Finding, fault } from "../../findings.js";
import { hiddenKeys } from "./json-file.js";
import { readConfig } from "./plan.js";
import type { JsonExtra, ManagedFile } from "./setup.js";

/** The offset of the first token that passes, given also the next one that is not a comment. */
function firstToken(text: string, isSought: (token: string, next: string) => boolean): number | undefined {
  const scanner = createScanner(text);
  const tokens: { offset: number; token: string }[] = [];
  while (scanner.getPosition() < text.length) {
    scanner.scan();
    const offset = scanner.getTokenOffset();
    tokens.push({ offset, token: text.slice(offset, scanner.getPosition()).trim() });
  }
  let next = "";
  let first: number | undefined;
  for (const { offset, token } of tokens.reverse()) {
    if (isSought(token, next)) first = offset;
    if (token !== "" && !token.startsWith("/")) next = token;
  }
  return first;
}

const FIRST: Record<JsonExtra, (text: string) => number | undefined> = {
  comment: (text) => firstToken(text, (token) => token.startsWith("/")),
  "trailing comma": (text) => firstToken(text, (token, next) => token === "," && (next === "}" || next === "]")),
  "byte order mark": (text) => (text.startsWith("\ufeff") ? 0 : undefined),
  "repeated key": (text) => hiddenKeys(text)[0]?.offset,
};

/** The files are the user's, so Postbook names what has to go and does not take it out. */
export function checkStrictJson(title: string, files: ManagedFile[]): Finding[] {
  return files.flatMap(({ path, refuses = [] }) =>
    refuses.flatMap((extra) => {
      const text = readConfig(path);
      const offset = FIRST[extra](text);
      if (offset === undefined) return [];
      return fault(
        title,
        `${path} has a ${extra} on line ${text.slice(0, offset).split("\n").length}, so ${title} cannot read that file.`,
        `Take every ${extra} out of it, and restart your sessions.`,
      );
    }),
  );
}

import type { Issued, TokenView } from "../../operations/tokens/tokens.js";
import { table } from "./table.js";
import { ago } from "./words.js";

export function renderIssued({ name, token }: Issued): string {
  return token
    ? `The token of ${name}, which is shown only this once:\n${token}`
    : `${name} has had its token. \`postbook token rotate ${name}\` gives another.`;
}

export function renderTokens({ tokens }: { tokens: TokenView[] }): string {
  if (tokens.length === 0) return "Nobody holds a token.";
  return table(
    ["NAME", "KIND", "ISSUED"],
    tokens.map(({ name, kind, issued_at }) => [name, kind, ago(issued_at)]),
  ).join("\n");
}

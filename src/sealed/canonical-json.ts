import { requireShallow } from "../nesting.js";

/**
 * JSON in which every string starts with `s`, and every number is its own token after an `n`. That keeps
 * what `JSON.parse` would lose: big integers, `1.0`, and keys such as `__proto__`.
 */
export type Tagged = string | boolean | null | Tagged[] | { [key: string]: Tagged };

// The closing quote is optional, so that text without one is passed over once and not once for each quote in it.
const TOKEN = /"((?:[^"\\]|\\.)*"?)|NaN|-?Infinity|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?/gs;

export function parseTagged(text: string): Tagged {
  requireShallow(text, "The JSON");
  return JSON.parse(text.replace(TOKEN, (token, rest) => (rest === undefined ? `"n${token}"` : `"s${rest}`)));
}

function membersOf(value: { [key: string]: Tagged }): [string, Tagged][] {
  return Object.entries(value).map(([key, member]) => {
    if (!key.startsWith("s")) throw new SyntaxError("A key is not a string.");
    return [key.slice(1), member];
  });
}

/** The value as `JSON.parse` would give it. */
export function untag(value: Tagged): unknown {
  if (typeof value === "string") return value.startsWith("s") ? value.slice(1) : Number(value.slice(1));
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(untag);
  return Object.fromEntries(membersOf(value).map(([key, member]) => [key, untag(member)]));
}

/** The text that is signed: what Python's `json.dumps` writes with sorted keys, no spaces and no ASCII escapes. */
export function canonicalOf(value: Tagged): string {
  if (typeof value === "string") return value.startsWith("s") ? quote(value.slice(1)) : numberOf(value.slice(1));
  if (typeof value !== "object" || value === null) return String(value);
  if (Array.isArray(value)) return `[${value.map(canonicalOf).join(",")}]`;
  // The order of UTF-8 bytes is that of code points, which the order of UTF-16 units is not.
  const members = membersOf(value).sort(([left], [right]) => Buffer.compare(Buffer.from(left), Buffer.from(right)));
  return `{${members.map(([key, member]) => `${quote(key)}:${canonicalOf(member)}`).join(",")}}`;
}

export function canonicalJson(value: unknown): string {
  return canonicalOf(parseTagged(JSON.stringify(value)));
}

function quote(text: string): string {
  if (!text.isWellFormed()) throw new SyntaxError("A string holds half of a character.");
  return JSON.stringify(text);
}

function numberOf(token: string): string {
  if (/^-?\d+$/.test(token)) return token === "-0" ? "0" : token;
  const value = Number(token);
  if (!Number.isFinite(value)) return String(value);
  if (Object.is(value, -0)) return "-0.0";
  const scientific = value.toExponential();
  const exponent = Number(scientific.split("e")[1]);
  if (exponent < -4 || exponent > 15) return scientific.replace(/(e[+-])(\d)$/, "$10$2");
  return Number.isInteger(value) ? `${value}.0` : String(value);
}

/** Control characters other than tab and line feed, and those that reverse the direction of text. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what it looks for.
const DANGEROUS = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;
const CONTROL_PICTURES = 0x2400;

function escaped(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

/** Text that shows what it holds and does nothing to a terminal. */
export function harmless(text: string): string {
  return text.replaceAll("\r\n", "\n").replace(DANGEROUS, (character) => {
    const code = character.charCodeAt(0);
    return code < 0x20 ? String.fromCharCode(CONTROL_PICTURES + code) : escaped(character);
  });
}

export function harmlessResult<Result>(result: Result): Result {
  return JSON.parse(JSON.stringify(result), (_key, value) => (typeof value === "string" ? harmless(value) : value));
}

/** It parses to the same value. `JSON.stringify` alone leaves the 8-bit controls in. */
export function harmlessJson(value: unknown): string {
  return JSON.stringify(value).replace(DANGEROUS, escaped);
}

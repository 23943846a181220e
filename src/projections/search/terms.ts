import { normalize } from "../../normalize.js";

// These ranges are frozen. Unicode properties differ between Node versions, and so would the index.
const UNSPACED_SCRIPTS =
  /[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u2e80-\u2fdf\u3005-\u3007\u3040-\u31ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7af\uf900-\ufaff\u{20000}-\u{3ffff}]/gu;
const EMOJI = /[\u2600-\u27bf\u2b00-\u2bff\u{1f000}-\u{1faff}]/gu;
/** Two ligatures that would grow to a phrase of up to 18 letters each. */
const WHOLE_PHRASES = /[\ufdfa\ufdfb]/g;
const NOT_ASCII = /[^\0-\x7f]/;
const CAMEL_HUMP = /(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/g;

/** Makes words of what FTS5's tokenizer would run together or drop: CJK characters and emoji. */
export function separateWords(text: string): string {
  if (!NOT_ASCII.test(text)) return text;
  return normalize(
    text.replace(WHOLE_PHRASES, (sign) => ` ${sign.charCodeAt(0).toString(16)} `),
    "NFKC",
  )
    .replace(UNSPACED_SCRIPTS, " $& ")
    .replaceAll("\ufe0f", " ")
    .replace(EMOJI, (emoji) => ` emoji${emoji.codePointAt(0)} `);
}

export function splitHumps(text: string): string {
  return text.replace(CAMEL_HUMP, " ");
}

/** The text as written, and then the parts of each camelCase name in it. */
export function indexedText(text: string): string {
  const words = separateWords(text);
  if (!/[a-z0-9][A-Z]|[A-Z]{2}[a-z]/.test(words)) return words;
  const names = [...new Set(words.match(/[A-Za-z0-9]+/g))].map(splitHumps).filter((name) => name.includes(" "));
  return [words, ...names].join("\n");
}

/** No language puts 30 marks on one letter. The two half-width sound marks become marks in the compatibility forms. */
const MANY_MARKS = /([\p{M}\uff9e\uff9f]{30})/u;
const NOT_ASCII = /[^\0-\x7f]/;

/** `String.normalize` sorts a run of combining marks in quadratic time, so a long run is given to it in pieces. */
export function normalize(text: string, form: "NFC" | "NFKC" | "NFKD"): string {
  if (!NOT_ASCII.test(text)) return text;
  return text
    .split(MANY_MARKS)
    .map((piece) => piece.normalize(form))
    .join("");
}

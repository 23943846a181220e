const NOT_ASCII = /[^\0-\x7f]/;

/** `String.normalize` sorts a run of combining marks in quadratic time, so a long run is given to it in pieces. */
export function normalize(text: string, form: "NFC" | "NFKC" | "NFKD"): string {
  if (!NOT_ASCII.test(text)) return text;
  // No language puts 30 marks on one letter. The two half-width sound marks become marks in the compatibility forms.
  // It is written here, since a Unicode property at the top of a file would slow every start.
  const manyMarks = /([\p{M}\uff9e\uff9f]{30})/u;
  return text
    .split(manyMarks)
    .map((piece) => piece.normalize(form))
    .join("");
}

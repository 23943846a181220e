const VOCABULARY = 20_000;
const SYLLABLES = "ba co de fi gu ha jo ki lu me na po qui ro su ta ve wo xi zu".split(" ");

let state = 1;

/** Seeded, so that every run stores the same text. */
function random() {
  state = (state * 48_271) % 2_147_483_647;
  return state / 2_147_483_647;
}

/** The word of this rank. The commonest are the shortest, as in prose. */
export function word(rank) {
  return [...rank.toString(SYLLABLES.length)].map((digit) => SYLLABLES[Number.parseInt(digit, 20)]).join("");
}

/** 600 bytes whose words follow Zipf's law, which is what decides the cost of indexing. */
export function body() {
  let text = "";
  while (text.length < 600) text += `${word(Math.floor(VOCABULARY ** random()))} `;
  return text.slice(0, 600);
}

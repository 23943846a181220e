// A case gets a scale of 0.1 or 1, where 1 is the legal maximum, and gives the input for one call.
const MIB = 1024 * 1024;
const many = (count, make) => Array.from({ length: Math.round(count) }, (_, index) => make(index));
const filled = (unit, bytes) => unit.repeat(bytes / Buffer.byteLength(unit));
const words = (bytes) =>
  many(bytes / 6, (n) => `a${(n + 36 ** 3).toString(36)} `)
    .join("")
    .slice(0, bytes);
const globs = (count, mark) =>
  many(count, (n) => `{src,lib,test,docs}/**/{api,ui,db,cli}/**/*${mark}${n}*.{ts,tsx,js,jsx}`);
const costly = (count, mark) => many(count, (n) => `*${"?".repeat(200)}*/${mark}${n}/*`);
const mail = (body) => ({ to: ["bob"], body });

/** What another agent holds while the cases run. */
export const HELD = [...globs(30, "m"), ...costly(70, "a")];

export const CASES = [
  ["send", "distinct words", (scale) => mail(words(scale * MIB))],
  ["send", "combining marks", (scale) => mail(filled("\u0301\u0316", scale * MIB))],
  ["send", "ligatures", (scale) => mail(filled("\ufdfa", scale * MIB))],
  ["send", "emoji", (scale) => mail(filled("☀", scale * MIB))],
  ["send", "control characters", (scale) => mail(filled("\x01", scale * MIB))],
  ["reserve", "monorepo globs", (scale) => ({ paths: globs(scale * 100, "n") })],
  ["reserve", "costly globs", (scale) => ({ paths: costly(scale * 100, "b") })],
  ["reserve", "deep paths", (scale) => ({ paths: many(scale * 100, (n) => `${"d/".repeat(245)}${n}`) })],
  ["listReservations", "costly globs", (scale) => ({ paths: costly(scale * 100, "b") })],
  ["checkFiles", "files", (scale) => ({ via: "commit", files: many(scale * 50_000, (n) => `src/p${n}/a.ts`) })],
  ["search", "words", (scale) => ({ query: words(scale * 1000) })],
];

/** Fills a field to its limit. All of a call's prose shares one, and so gets a share of it. */
export function largest(field, scale, proseBytes = 0.9 * MIB) {
  const { type, items, properties, maxItems = 500, maxLength = 4096 } = field;
  if (field.enum) return field.enum[0];
  if (items) return many(scale * maxItems, () => largest(items, 1, proseBytes / maxItems));
  if (field.contentMediaType) return words(scale * proseBytes);
  if (properties?.path) return words(proseBytes);
  if (properties) return Object.fromEntries(Object.entries(properties).map(([name, each]) => [name, largest(each, 1)]));
  if (type === "string") return words(scale * maxLength);
  return type === "boolean" ? false : (field.minimum ?? 1);
}

/** Operations that are not run, and why their input cannot be what makes them slow. */
export const NOT_RUN = {
  "it calls another host": ["claimAddress", "checkSealed", "heartbeat", "lookup", "registerSelfhost"],
  "its work is the whole store's, whatever its input": ["backup", "replay", "verify", "upgradeBackend"],
  "its work is git's, and its input only names": [
    "configureDirections",
    "createDirection",
    "diffDirection",
    "mergeDirection",
    "removeDirection",
  ],
  "it is no method of the library, and takes only a name or a word": [
    ...["register", "authorize", "glance", "claim", "leave", "unclaim"],
    ...["checkIn", "nextWake", "ownSession", "reportWake", "findTerminal", "noteLastWords"],
  ],
};

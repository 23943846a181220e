import { code, codes, prose, table } from "./markdown.mjs";

const BOUNDS = [
  ["minimum", "maximum", ""],
  ["minLength", "maxLength", " characters"],
  ["minItems", "maxItems", " items"],
];

function typeOf({ type, enum: choices, items, properties }) {
  if (choices) return `one of ${codes(choices)}`;
  if (items) return `list of ${typeOf(items)}`;
  if (properties) return `object with ${codes(Object.keys(properties))}`;
  return [type].flat().join(" or ");
}

function boundsOf(field) {
  return BOUNDS.flatMap(([lower, upper, unit]) => {
    const [least, most] = [field[lower], field[upper]];
    if (least === undefined) return most === undefined ? [] : `up to ${most}${unit}`;
    return most === undefined ? `from ${least}${unit}` : `${least} to ${most}${unit}`;
  }).join(", ");
}

/** An operation's input. `marks` gives any more that is to be said beside a field's name. */
export function fieldsTable({ fields, required = [] }, marks = () => "") {
  const rows = Object.entries(fields).map(([name, field]) => [
    `${code(name)}${required.includes(name) ? " (required)" : ""}${marks(name)}`,
    typeOf(field),
    boundsOf(field),
    prose(field.description),
  ]);
  return table(["Field", "Type", "Bounds", "Meaning"], rows);
}

import { code, codes, prose, table } from "./markdown.mjs";

export function eventsPage({ EVENT_VERSIONS, EVENT_SCHEMAS, CONTENT }) {
  /** It grows while it is listed, since one type may name another. */
  const titled = new Map([[CONTENT.title, CONTENT]]);

  function spell(schema) {
    const { title, type, items, properties, additionalProperties, nullable } = schema;
    const words = schema.enum ?? schema.examples;
    if (nullable) return `${spell({ ...schema, nullable: false })} or null`;
    if (title) return titled.set(title, titled.get(title) ?? schema) && `[${title}](#${title.toLowerCase()})`;
    if (words) return `${schema.enum ? "one of" : "such as"} ${codes(words)}`;
    if (items) return `list of ${spell(items)}`;
    if (properties) return code(`{ ${Object.keys(properties).join(", ")} }`);
    if (additionalProperties) return `${spell(additionalProperties)} by name`;
    return schema.refersTo ? `${type} (${schema.refersTo})` : (type ?? code(schema.const));
  }

  const fieldsTable = ({ properties, required }) =>
    table(
      ["Field", "Type", "Meaning"],
      Object.entries(properties).map(([name, field]) => [
        code(required.includes(name) ? name : `${name}?`),
        spell(field),
        field.title ? "" : prose(field.description),
      ]),
    );

  const events = Object.keys(EVENT_SCHEMAS)
    .sort()
    .flatMap((type) => [
      `### ${type}`,
      `Version ${EVENT_VERSIONS[type]}. ${prose(EVENT_SCHEMAS[type].description)}`.trim(),
      fieldsTable(EVENT_SCHEMAS[type]),
    ]);
  const types = [];
  for (const [title, schema] of titled) types.push(`### ${title}`, prose(schema.description), fieldsTable(schema));
  return [
    "# Events",
    "These are the fields of each event's [`data` column](../internals/log-format.md#events); one with `?` may be absent. Prose is kept apart, as [content](#content).",
    "A word in brackets says what a field refers to, and that must exist earlier in the log. An agent, repository, session or launch has the id of the event that made it, and an integer is a position. A later release may add optional fields, and more words where it says *such as*.",
    "## Types of event",
    ...events,
    "## Types of field",
    ...types,
  ];
}

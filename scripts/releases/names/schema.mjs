/** The fields and enum values of a JSON Schema, at every depth. */
export function schemaNames(name, { properties = {}, items, enum: choices = [] }) {
  return [
    name,
    ...choices.map((choice) => `${name} = ${choice}`),
    ...(items ? schemaNames(`${name}[]`, items) : []),
    ...Object.entries(properties).flatMap(([field, schema]) => schemaNames(`${name}.${field}`, schema)),
  ];
}

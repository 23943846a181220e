import { _, Ajv, type Options, type ValidateFunction } from "ajv";
import { CONTENT } from "./content.js";
import { ENVELOPE, EVENT_SCHEMAS } from "./index.js";

export const SCHEMAS = { ...EVENT_SCHEMAS, envelope: ENVELOPE, content: CONTENT };

// The build replaces this module with ajv's output for the same options and schemas (scripts/derived-modules.mjs).
export const EVENT_AJV_OPTIONS: Options = {
  passContext: true,
  keywords: [
    {
      keyword: "refersTo",
      schemaType: "string",
      code: (context) =>
        context.fail(_`${context.data} !== null && !this.exists(${context.schemaCode}, ${context.data})`),
      error: { message: ({ schema }) => `names no earlier ${schema}` },
    },
  ],
};

const ajv = new Ajv(EVENT_AJV_OPTIONS);

/** Call it on an object with `exists(referent, value)`. */
export function eventValidator(name: keyof typeof SCHEMAS): ValidateFunction {
  return ajv.compile(SCHEMAS[name]);
}

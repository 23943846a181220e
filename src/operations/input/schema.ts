import type { AnyOperation, Field, Fields } from "../operation.js";
import { RETRY_KEY, TEXT } from "./fields.js";

export interface InputSchema extends Field {
  type: "object";
  properties: Fields;
  required: string[];
  additionalProperties: false;
}

/** The fields that the bus handles for every operation. */
export interface Envelope {
  as?: string;
  retry_key?: string;
  /** For a query: answer as of this position or time. */
  at?: string | number;
}

export function inputSchema(operation: AnyOperation): InputSchema {
  const { fields, required = [] } = operation;
  const looksBack = operation.kind === "query" && !operation.waitSeconds;
  return {
    type: "object",
    properties: {
      ...fields,
      as: TEXT,
      retry_key: RETRY_KEY,
      ...(looksBack && { at: { type: ["string", "integer"] } }),
    },
    required: [...required],
    additionalProperties: false,
  };
}

import type { AnyOperation, Field, Fields } from "../operation.js";
import { MOMENT, OR_EMPTY, RETRY_KEY, TEXT } from "./fields.js";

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
  return {
    type: "object",
    properties: {
      ...fields,
      // An unset variable must not make a script the director.
      as: { ...TEXT, ...OR_EMPTY },
      retry_key: RETRY_KEY,
      ...(operation.kind === "query" && { at: MOMENT }),
    },
    required: [...required],
    additionalProperties: false,
  };
}

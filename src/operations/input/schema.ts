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
}

export function inputSchema({ fields, required = [] }: AnyOperation): InputSchema {
  return {
    type: "object",
    properties: { ...fields, as: TEXT, retry_key: RETRY_KEY },
    required: [...required],
    additionalProperties: false,
  };
}

import type { ErrorObject } from "ajv";
import { PostbookError, quoted } from "../../errors.js";
import type { AnyOperation } from "../operation.js";
import { type Envelope, type InputSchema, inputSchema } from "./schema.js";
import { checkSize, tooLong } from "./size.js";
import { tidy } from "./tidy.js";
import { validatorOf } from "./validators.js";

const schemas = new WeakMap<AnyOperation, InputSchema>();

export function parseInput(operation: AnyOperation, raw: unknown): Envelope & Record<string, unknown> {
  if (!schemas.has(operation)) schemas.set(operation, inputSchema(operation));
  const schema = schemas.get(operation) as InputSchema;
  checkSize(raw, schema);
  const input = tidy(raw ?? {}, schema);
  const validate = validatorOf(operation);
  if (validate(input)) return input as Envelope & Record<string, unknown>;
  throw explain(validate.errors?.[0] as ErrorObject, operation);
}

function explain({ keyword, instancePath, params, message }: ErrorObject, operation: AnyOperation): PostbookError {
  const field = instancePath.slice(1).replaceAll("/", ".") || "The input";
  const usage = `${operation.name} takes: ${describeFields(operation)}.`;
  const invalid = (cause: string, hint = usage): PostbookError => new PostbookError("invalid_input", cause, hint);

  switch (keyword) {
    case "maxLength":
      return tooLong(field, params.limit);
    case "minItems":
    case "minLength":
      return invalid(`${field} is empty.`);
    case "required":
      return invalid(`${field} lacks ${params.missingProperty}.`);
    case "additionalProperties":
      if (params.additionalProperty === "at")
        return invalid(`${operation.name} cannot be done in the past.`, "Leave out at (--at).");
      return invalid(`${field} has an unknown field, ${quoted(params.additionalProperty)}.`);
    case "enum":
      return invalid(`${field} must be one of: ${params.allowedValues.join(", ")}.`, "Choose one of those.");
    case "pattern":
      return invalid(`${field} holds a line break or another control character.`, "Write it on one line.");
    default:
      return invalid(`${field} ${message}.`);
  }
}

function describeFields({ fields, required = [] }: AnyOperation): string {
  const names = Object.keys(fields).map((name) => (required.includes(name) ? name : `${name}?`));
  return names.join(", ") || "no fields";
}

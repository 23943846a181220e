import { Ajv, type Options, type ValidateFunction } from "ajv";
import type { AnyOperation } from "../operation.js";
import { inputSchema } from "./schema.js";

// Compiling at run time doubles a command's start-up, so the build replaces this module with
// ajv's output for the same options and schemas (scripts/derived-modules.mjs).
export const AJV_OPTIONS: Options = { allowUnionTypes: true, messages: true };

const ajv = new Ajv(AJV_OPTIONS);
const compiled = new WeakMap<AnyOperation, ValidateFunction>();

export function validatorOf(operation: AnyOperation): ValidateFunction {
  const validate = compiled.get(operation) ?? ajv.compile(inputSchema(operation));
  compiled.set(operation, validate);
  return validate;
}

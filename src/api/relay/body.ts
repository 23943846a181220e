import { Ajv, type ErrorObject } from "ajv";
import express, { type Request, type Response } from "express";
import { type Fault, Refusal } from "./refusal.js";

const SCHEMAS = {
  string: { type: "string" },
  integer: { type: "integer" },
  object: { type: "object" },
  strings: { type: "array", items: { type: "string" } },
};

interface Types {
  string: string;
  integer: number;
  object: Record<string, unknown>;
  strings: string[];
}

export type Fields = Record<string, keyof Types>;
export type BodyOf<Shape extends Fields> = { [Name in keyof Shape]: Types[Shape[Name]] };

/** A long list of wrong ids would otherwise be answered with a far longer list of faults. */
const FAULTS_SHOWN = 10;

const ajv = new Ajv({ allErrors: true });

function faultOf({ keyword, instancePath, params, message }: ErrorObject): Fault {
  const loc = ["body", ...instancePath.split("/").slice(1)];
  return keyword === "required"
    ? { type: "missing", loc: [...loc, params.missingProperty], msg: "This field is required.", input: null }
    : { type: `${params.type}_type`, loc, msg: `This ${message}.`, input: null };
}

function unreadable(): Refusal {
  const msg = "Send one JSON object, uncompressed, with Content-Type: application/json.";
  return new Refusal(422, [{ type: "json_invalid", loc: ["body"], msg, input: null }]);
}

/** Makes the reader of one route's body. It gives undefined for a body over the limit, which is never parsed. */
export function bodyReader<Shape extends Fields>(
  fields: Shape,
  limitBytes: number,
): (request: Request, response: Response) => Promise<BodyOf<Shape> | undefined> {
  const parse = express.json({ limit: limitBytes, inflate: false });
  const properties = Object.fromEntries(Object.entries(fields).map(([name, type]) => [name, SCHEMAS[type]]));
  const isValid = ajv.compile({ type: "object", properties, required: Object.keys(fields) });

  return async (request, response) => {
    const failure = await new Promise<unknown>((resolve) => parse(request, response, resolve));
    if ((failure as { status?: number } | undefined)?.status === 413) return undefined;
    if (failure || request.body === undefined) throw unreadable();
    if (!isValid(request.body)) throw new Refusal(422, (isValid.errors ?? []).slice(0, FAULTS_SHOWN).map(faultOf));
    return request.body as BodyOf<Shape>;
  };
}

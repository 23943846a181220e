// JSON Schemas that carry their TypeScript type, so that each event is described once.

declare const VALUE: unique symbol;

export interface Shape<Value> {
  readonly [VALUE]?: [Value];
  readonly [keyword: string]: unknown;
}

export type ValueOf<Of> = Of extends Shape<infer Value> ? Value : never;

type Shapes = Record<string, Shape<unknown>>;
type Values<Fields> = { [Name in keyof Fields]: ValueOf<Fields[Name]> };
type Flat<Type> = { [Name in keyof Type]: Type[Name] } & {};

/** What a value has to be the id or the position of. A recipient is an agent or a sealed address, and a party may also be `system`. */
export type Referent =
  | "agent"
  | "recipient"
  | "party"
  | "own address"
  | "repository"
  | "session"
  | "launch"
  | "event"
  | "message"
  | "queue entry";

export const TEXT: Shape<string> = { type: "string" };
export const FLAG: Shape<boolean> = { type: "boolean" };
export const TRUE: Shape<true> = { const: true };
export const INTEGER: Shape<number> = { type: "integer", minimum: -(2 ** 48), maximum: 2 ** 48 };
export const COUNT: Shape<number> = { ...INTEGER, minimum: 0 };

const ULID = "[0-7][0-9A-HJKMNP-TV-Z]{25}";
export const ID: Shape<string> = { ...TEXT, pattern: `^${ULID}$` };
export const SCOPE: Shape<string> = { ...TEXT, pattern: `^[a-z]+(:${ULID})?$` };
export const TIME: Shape<string> = {
  ...TEXT,
  pattern: String.raw`^\d{4}-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])T([01]\d|2[0-3]):[0-5]\d:[0-5]\d\.\d{3}Z$`,
};

export const idOf = (refersTo: Referent): Shape<string> => ({ ...TEXT, refersTo });
export const positionOf = (refersTo: Referent): Shape<number> => ({ ...COUNT, refersTo });

export const AGENT = idOf("agent");
export const PARTY = idOf("party");
export const REPOSITORY = idOf("repository");
export const SESSION = idOf("session");
export const MESSAGE = positionOf("message");
export const ADDRESS: Shape<string> = { ...TEXT, pattern: "@" };

export const NOTHING = fields({}) as Shape<Record<string, never>>;

export function oneOf<const Word extends string>(words: readonly Word[]): Shape<Word> {
  return { type: "string", enum: words };
}

/** Any word passes, since a later release may add one, and must not hide its events from this one. */
export function suchAs<const Word extends string>(words: readonly Word[]): Shape<Word> {
  return { type: "string", examples: words };
}

export function orNull<Value>(shape: Shape<Value>): Shape<Value | null> {
  return { ...shape, nullable: true };
}

export function listOf<Value>(items: Shape<Value>): Shape<Value[]> {
  return { type: "array", items };
}

export function setOf<Value extends string | number>(items: Shape<Value>): Shape<Value[]> {
  return { ...listOf(items), uniqueItems: true };
}

export function mapOf<Value>(additionalProperties: Shape<Value>): Shape<Record<string, Value>> {
  return { type: "object", additionalProperties };
}

/** Other fields pass too, since a later release may add optional ones. */
export function fields<Required extends Shapes, Optional extends Shapes = Record<never, never>>(
  required: Required,
  optional?: Optional,
): Shape<Flat<Values<Required> & Partial<Values<Optional>>>> {
  return { type: "object", properties: { ...required, ...optional }, required: Object.keys(required) };
}

export function about<Value>(description: string, shape: Shape<Value>): Shape<Value> {
  return { ...shape, description };
}

/** The reference describes it once, under this title. */
export function named<Value>(title: string, shape: Shape<Value>): Shape<Value> {
  return { ...shape, title };
}

import { LIMITS } from "../../limits.js";

/** Schemas that several operations share. A field adds its own description. */
export const TEXT = { type: "string" } as const;
/** Text that is stored as content. All the prose of one call shares the limit of one body. */
export const PROSE = { type: "string", contentMediaType: "text/plain" } as const;
/** For an optional text where the empty one has a meaning. Elsewhere it counts as absent. */
export const OR_EMPTY = { minLength: 0 } as const;
export const FLAG = { type: "boolean" } as const;
export const LINE = { type: "string", maxLength: LIMITS.lineCharacters } as const;
export const TEXTS = { type: "array", items: TEXT, maxItems: LIMITS.listItems } as const;
export const PROSE_LIST = { ...TEXTS, items: PROSE } as const;
/** For a list without which a call would do more. Its empty item is kept, so that an unset variable is refused. */
export const TARGETS = { ...TEXTS, items: { ...TEXT, ...OR_EMPTY } } as const;
/** A program and its arguments, of which one may be empty. */
export const COMMAND = { ...TEXTS, items: { ...PROSE, ...OR_EMPTY } } as const;
export const PAGE_SIZE = { type: "integer", minimum: 1, maximum: LIMITS.pageItems } as const;
export const PRIORITY = { type: "integer", minimum: -LIMITS.priority, maximum: LIMITS.priority } as const;
export const ADDRESSES = { type: "array", items: TEXT, minItems: 1, maxItems: LIMITS.namedRecipients } as const;

/** Labels stay in the log for ever, so they are short and on one line. */
export const LABEL = {
  type: "string",
  maxLength: LIMITS.subjectCharacters,
  pattern: "^[^\\x00-\\x1f\\x7f-\\x9f]*$",
} as const;
export const RETRY_KEY = { ...LABEL, minLength: 1, maxLength: LIMITS.retryKeyCharacters } as const;
export const MOMENT = { type: ["string", "integer"] } as const;

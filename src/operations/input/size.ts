import { PostbookError } from "../../errors.js";
import { LIMITS } from "../../limits.js";
import { requireShallow } from "../../nesting.js";
import type { Field } from "../operation.js";
import { PROSE } from "./fields.js";
import { asList, looksLikeList } from "./tidy.js";

export function tooLong(name: string, limit: number): PostbookError {
  return new PostbookError("too_large", `${name} is over the limit of ${limit} characters.`, "Shorten it.");
}

export function tooMany(name: string, limit: number): PostbookError {
  return new PostbookError("too_large", `${name} is over the limit of ${limit} items.`, "Split it over several calls.");
}

export function bodyTooLarge(): PostbookError {
  return new PostbookError(
    "too_large",
    `The text is over the limit of 1 MiB (${LIMITS.bodyBytes} bytes), so nothing was stored.`,
    "Save it to a file and send the path, or split it.",
  );
}

/**
 * Refuses input that is too large, before anything else reads it. A field that names no limit gets the usual one,
 * so a new operation cannot forget to. Values of the wrong type are left for validation.
 */
export function checkSize(input: unknown, schema: Field): void {
  let [characters, proseBytes] = [0, 0];

  function checkText(text: string, { contentMediaType, maxLength }: Field, name: string): void {
    if (contentMediaType === PROSE.contentMediaType) {
      proseBytes += text.length > LIMITS.bodyBytes ? text.length : Buffer.byteLength(text);
      if (proseBytes > LIMITS.bodyBytes) throw bodyTooLarge();
    } else if (text.length > LIMITS.textCharacters) {
      // A schema counts code points, of one or two units each. Validation makes the exact count.
      if (maxLength === undefined || text.length > 2 * maxLength)
        throw tooLong(name, maxLength ?? LIMITS.textCharacters);
    }
    characters += text.length;
    if (characters > LIMITS.inputCharacters) throw tooLong("The input", LIMITS.inputCharacters);
  }

  function checkList(value: unknown, { items, maxItems = LIMITS.listItems }: Field, name: string): void {
    if (typeof value === "string" && value.length > LIMITS.inputCharacters) throw tooLong(name, LIMITS.inputCharacters);
    if (looksLikeList(value)) requireShallow(value, name);
    const list = asList(value);
    if (list.length > maxItems) throw tooMany(name, maxItems);
    for (const [index, item] of list.entries()) check(item, items, `${name}.${index}`);
  }

  function check(value: unknown, field: Field | undefined, name: string): void {
    if (field?.type === "array") checkList(value, field, name);
    else if (field && typeof value === "string") checkText(value, field, name || "The input");
    else if (field?.properties && typeof value === "object" && value !== null && !Array.isArray(value)) {
      const keys = Object.keys(value);
      if (keys.length > LIMITS.listItems) throw tooMany(name || "The input", LIMITS.listItems);
      for (const key of keys) check(Reflect.get(value, key), field.properties[key], name ? `${name}.${key}` : key);
    }
  }

  check(input, schema, "");
}

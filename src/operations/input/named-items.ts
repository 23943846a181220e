import { PostbookError } from "../../errors.js";

/** For a call that ends everything when its list is absent. A list of empty items must not come to mean that. */
export function namedItems(field: string, items: string[] = []): string[] {
  const named = items.filter((item) => item !== "");
  if (named.length > 0 || items.length === 0) return named;
  throw new PostbookError(
    "invalid_input",
    `${field} holds only an empty item, so nothing was changed.`,
    `Name some in ${field}, or leave it out to mean all.`,
  );
}

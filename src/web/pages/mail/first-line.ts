const FIRST_LINE = /^.{0,80}/u;

/** What tells a message from the others of its thread, which all have one subject. */
export function firstLineOf({ body }: { body: string }): string {
  const text = body.trim();
  const [line = ""] = FIRST_LINE.exec(text) ?? [];
  return line === text ? line : `${line}…`;
}

// A browser's text field turns every line end into LF, also in lines that nobody has touched.

export function asInField(text: string): string {
  return text.replace(/\r\n?/g, "\n");
}

/** Where in `text` this many characters of its field end. */
function offsetIn(text: string, length: number): number {
  let offset = 0;
  for (let left = length; left > 0; left--) offset += text.startsWith("\r\n", offset) ? 2 : 1;
  return offset;
}

/** Makes in `text` the one edit that has left its field holding `typed`. A new line ends as the first does. */
export function withEdit(text: string, typed: string): string {
  if (!text.includes("\r")) return typed;
  const before = asInField(text);
  const most = Math.min(before.length, typed.length);
  let [start, end] = [0, 0];
  while (start < most && before[start] === typed[start]) start++;
  while (start + end < most && before.at(-1 - end) === typed.at(-1 - end)) end++;

  const lineEnd = text[text.indexOf("\n") - 1] === "\r" ? "\r\n" : "\n";
  const head = text.slice(0, offsetIn(text, start));
  const added = typed.slice(start, typed.length - end).replaceAll("\n", lineEnd);
  const rest = added + text.slice(offsetIn(text, before.length - end));
  // A lone CR and an LF that come together would be one line end instead of two.
  return head.endsWith("\r") && rest.startsWith("\n") ? `${head}\r${rest}` : head + rest;
}

export const code = (text) => `\`${text}\``;
export const codes = (texts) => texts.map(code).join(", ");

/** Descriptions are written for terminals and models, so outside code they may hold what Markdown would read. */
export function prose(text = "") {
  return text.replace(/\s+/g, " ").replace(/(`[^`]*`)|[<*]/g, (found, span) => span ?? `\\${found}`);
}

/** Empty if there is no row. A column that no row fills is left out. */
export function table(headings, rows) {
  if (rows.length === 0) return "";
  const filled = (cells) => cells.filter((_, column) => rows.some((row) => row[column]));
  const line = (cells) => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
  return [line(filled(headings)), `|${"---|".repeat(filled(headings).length)}`, ...rows.map(filled).map(line)].join(
    "\n",
  );
}

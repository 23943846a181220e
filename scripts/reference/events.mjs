import { SymbolFlags, TypeFormatFlags } from "typescript/sync";
import { code, prose, table } from "./markdown.mjs";
import { withChecker } from "./type-checker.mjs";

const DEFINING_FILES = [
  "src/events/catalog.ts",
  "src/events/content.ts",
  "src/machine/place.ts",
  "src/machine/processes.ts",
  "src/sealed/keys.ts",
];

export function eventsPage({ EVENT_VERSIONS }) {
  return withChecker((checker, exportsOf) => {
    const named = new Map(DEFINING_FILES.flatMap(exportsOf).map((symbol) => [symbol.name, symbol]));
    /** It grows while it is listed, since one type may name another. */
    const mentioned = new Set(["Content"]);

    const commentOn = (symbol) => prose(checker.getDocumentationCommentOfSymbol(symbol));
    const spell = (type, flags = 0) => {
      const text = checker.typeToString(type, undefined, TypeFormatFlags.NoTruncation | flags);
      for (const [word] of text.matchAll(/\b[A-Z]\w+/g)) if (named.has(word)) mentioned.add(word);
      return code(text.replaceAll(" | undefined", "").replaceAll("; }", " }"));
    };
    const fieldsTable = (type) =>
      table(
        ["Field", "Type", "Meaning"],
        checker
          .getPropertiesOfType(type)
          .map((field) => [
            code(field.flags & SymbolFlags.Optional ? `${field.name}?` : field.name),
            spell(checker.getTypeOfSymbol(field)),
            commentOn(field),
          ]),
      );

    const events = checker
      .getPropertiesOfType(checker.getDeclaredTypeOfSymbol(named.get("EventData")))
      .toSorted((one, other) => (one.name < other.name ? -1 : 1))
      .flatMap((event) => [
        `### ${event.name}`,
        `Version ${EVENT_VERSIONS[event.name]}. ${commentOn(event)}`.trim(),
        fieldsTable(checker.getTypeOfSymbol(event)),
      ]);
    const types = [];
    for (const name of mentioned) {
      const symbol = named.get(name);
      const type = checker.getDeclaredTypeOfSymbol(symbol);
      const isInterface = symbol.flags & SymbolFlags.Interface;
      types.push(`### ${name}`, commentOn(symbol));
      types.push(isInterface ? fieldsTable(type) : spell(type, TypeFormatFlags.InTypeAlias));
    }
    return [
      "# Events",
      `${commentOn(named.get("EventData"))} These are the fields of its [\`data\` column](../log-format.md#events); one with \`?\` may be absent. Prose is kept apart, as [content](#content).`,
      "## Types of event",
      ...events,
      "## Types of field",
      ...types,
    ];
  });
}

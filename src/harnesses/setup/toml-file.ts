import { isDeepStrictEqual } from "node:util";
import { type AST, getStaticTOMLValue, ParseError, parseTOML } from "toml-eslint-parser";
import { PostbookError } from "../../errors.js";
import { LIMITS } from "../../limits.js";
import { nestedTooDeeply } from "../../nesting.js";

type Simple = string | boolean | string[];

/** Changes a TOML file's text in place, so that comments and order stay. Every change is parsed again. */
export class TomlFile {
  private tree: AST.TOMLProgram;
  private readonly newline: string;

  constructor(
    public text: string,
    private readonly source: string,
  ) {
    this.newline = text.includes("\r\n") ? "\r\n" : "\n";
    this.tree = this.parse("is not valid TOML", "Mend the file, and try again.");
  }

  private parse(fault: string, hint: string): AST.TOMLProgram {
    try {
      const tree = parseTOML(this.text.replace(/^\ufeff/, " "));
      if (depthOf(tree) > LIMITS.nestingLevels) throw nestedTooDeeply(this.source);
      return tree;
    } catch (error) {
      if (error instanceof RangeError) throw nestedTooDeeply(this.source);
      if (!(error instanceof ParseError)) throw error;
      throw new PostbookError(
        "invalid_input",
        `${this.source} ${fault}: ${error.message} on line ${error.lineNumber}.`,
        hint,
      );
    }
  }

  get<Value = unknown>(path: string[]): Value | undefined {
    return path.reduce<unknown>(
      (table, key) => (table as Record<string, unknown> | undefined)?.[key],
      getStaticTOMLValue(this.tree),
    ) as Value;
  }

  private tables(path: string[]): AST.TOMLTable[] {
    return this.tree.body[0].body.flatMap((node) =>
      node.type === "TOMLTable" && isDeepStrictEqual(node.resolvedKey.slice(0, path.length), path) ? node : [],
    );
  }

  private find(path: string[], key: string): { table: AST.TOMLTable | undefined; pair: AST.TOMLKeyValue | undefined } {
    const table = this.tables(path).find(({ resolvedKey }) => resolvedKey.length === path.length);
    return { table, pair: table?.body.find((each) => getStaticTOMLValue(each.key).join(".") === key) };
  }

  set(path: string[], key: string, value: Simple): void {
    if (isDeepStrictEqual(this.get([...path, key]), value)) return;
    const { table, pair } = this.find(path, key);
    const written = Array.isArray(value)
      ? `[${value.map((item) => JSON.stringify(item)).join(", ")}]`
      : JSON.stringify(value);
    const { newline, text } = this;
    if (pair) this.splice(...pair.value.range, written);
    else if (table)
      this.splice(this.endOfLine(table.range[1]), this.endOfLine(table.range[1]), `${newline}${key} = ${written}`);
    else
      this.splice(
        text.length,
        text.length,
        `${text === "" ? "" : newline}[${path.join(".")}]${newline}${key} = ${written}${newline}`,
      );
  }

  /** The list that a key holds, also a dotted key or one in an inline table. */
  private listAt(path: string[]): AST.TOMLArray | undefined {
    const within = (node: AST.TOMLTable | AST.TOMLKeyValue, above: unknown[]): AST.TOMLArray[] => {
      if (node.type === "TOMLTable") return node.body.flatMap((pair) => within(pair, node.resolvedKey));
      const key = [...above, ...getStaticTOMLValue(node.key)];
      if (node.value.type === "TOMLInlineTable") return node.value.body.flatMap((pair) => within(pair, key));
      return node.value.type === "TOMLArray" && isDeepStrictEqual(key, path) ? [node.value] : [];
    };
    return this.tree.body[0].body.flatMap((node) => within(node, []))[0];
  }

  private commaAfter({ range }: AST.TOMLNode): number | undefined {
    const next = this.tree.tokens.find((token) => token.range[0] >= range[1]);
    return next?.value === "," ? next.range[0] : undefined;
  }

  /** Adds a last item to a list that lacks it. The other items keep their lines and comments. */
  include(path: string[], key: string, item: string): void {
    const list = this.listAt([...path, key]);
    if (!list) this.set(path, key, [item]);
    if (!list || getStaticTOMLValue(list).includes(item)) return;
    const [last, written] = [list.elements.at(-1), JSON.stringify(item)];
    const comma = last && this.commaAfter(last);
    const end = comma === undefined ? (last?.range[1] ?? list.range[0] + 1) : comma + 1;
    const lineEnd = this.endOfLine(end);
    const margin = last ? /^[ \t]*/.exec(this.text.slice(last.range[0] - last.loc.start.column))?.[0] : "  ";
    const [at, space] = lineEnd < list.range[1] ? [lineEnd, this.newline + margin] : [end, last ? " " : ""];
    const [before, after] = comma === undefined ? [last ? "," : "", ""] : ["", ","];
    this.splice(end, at, `${before}${this.text.slice(end, at)}${space}${written}${after}`);
  }

  /** Undoes `include`. The key goes too if its list is left with nothing, not even a comment. */
  exclude(path: string[], key: string, item: string): void {
    const items = this.listAt([...path, key])?.elements ?? [];
    const index = items.findLastIndex((each) => getStaticTOMLValue(each) === item);
    const [node, previous] = [items[index], items[index - 1]];
    if (!node) return;
    const { text } = this;
    const [start, end] = node.range;
    const comma = this.commaAfter(node);
    const after = comma === undefined ? text.slice(end) : text.slice(end, comma) + text.slice(comma + 1);
    const margin = text.slice(start - node.loc.start.column, start);
    const isFirst = margin.trim() === "";
    // The line break before it may end a comment, so that goes only if the item has its line to itself.
    const isAlone = isFirst && /^[ \t]*\r?\n/.test(after);
    const above = text.slice(0, start - margin.length);
    let before = isAlone ? above.replace(/\r?\n$/, "") : above + (isFirst ? margin : margin.trimEnd());
    const spare = comma === undefined && previous ? this.commaAfter(previous) : undefined;
    if (spare !== undefined) before = before.slice(0, spare) + before.slice(spare + 1);
    this.splice(0, text.length, before + (isAlone ? after.replace(/^[ \t]+/, "") : after));
    const { range } = this.listAt([...path, key]) as AST.TOMLArray;
    if (this.text.slice(range[0] + 1, range[1] - 1).trim() === "") this.remove(path, key);
  }

  /** Also removes the table, if that was its only key. */
  remove(path: string[], key: string): void {
    const { table, pair } = this.find(path, key);
    if (pair) this.cut(table?.body.length === 1 ? table : pair);
  }

  /** With the tables below it. */
  removeTable(path: string[]): void {
    for (const table of this.tables(path).reverse()) this.cut(table);
  }

  private cut(node: AST.TOMLTable | AST.TOMLKeyValue): void {
    const start = this.text
      .slice(0, node.range[0])
      .replace(node.type === "TOMLTable" ? /(?<=\n)\r?\n[ \t]*$/ : /(?<![ \t])[ \t]*$/, "").length;
    this.splice(start, this.endOfLine(node.range[1]) + this.newline.length, "");
  }

  private endOfLine(offset: number): number {
    return offset + this.text.slice(offset).search(/\r?\n|$/);
  }

  private splice(start: number, end: number, replacement: string): void {
    this.text = this.text.slice(0, start) + replacement + this.text.slice(end);
    this.tree = this.parse(
      "has that table in a form that cannot be added to",
      "Add the lines of `postbook install --print` by hand.",
    );
  }
}

function depthOf({ tokens }: AST.TOMLProgram): number {
  let [depth, deepest] = [0, 0];
  for (const { type, value } of tokens) {
    if (type !== "Punctuator") continue;
    if (value === "[" || value === "{") deepest = Math.max(deepest, ++depth);
    else if (value === "]" || value === "}") depth--;
  }
  return deepest;
}

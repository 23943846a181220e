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
    else if (table) this.splice(this.endOfLine(table), this.endOfLine(table), `${newline}${key} = ${written}`);
    else
      this.splice(
        text.length,
        text.length,
        `${text === "" ? "" : newline}[${path.join(".")}]${newline}${key} = ${written}${newline}`,
      );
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
    this.splice(start, this.endOfLine(node) + this.newline.length, "");
  }

  private endOfLine({ range }: AST.TOMLNode): number {
    return range[1] + this.text.slice(range[1]).search(/\r?\n|$/);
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

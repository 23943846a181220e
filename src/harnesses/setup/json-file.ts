import { isDeepStrictEqual } from "node:util";
import { createScanner, getNodeValue, type Node, parseTree } from "jsonc-parser";
import { PostbookError } from "../../errors.js";
import { parseJsonc } from "../../jsonc.js";

export type JsonPath = (string | number)[];

function treeOf(text: string): Node | undefined {
  return parseTree(text.replace(/^\ufeff/, " "), [], { allowTrailingComma: true });
}

/** There are several if the object repeats the key. */
function propertiesNamed(parent: Node | undefined, key: unknown): Node[] {
  return parent?.type === "object"
    ? (parent.children ?? []).filter(({ children }) => children?.[0]?.value === key)
    : [];
}

/** The keys that a later one of the same name, in the same object, takes the place of. */
export function hiddenKeys(text: string): Node[] {
  const below = ({ type, children = [] }: Node): Node[] => {
    const keys = type === "object" ? children.flatMap((property) => property.children?.[0] ?? []) : [];
    const lastOf = new Map(keys.map((key) => [key.value, key]));
    return [...keys.filter((key) => lastOf.get(key.value) !== key), ...children.flatMap(below)];
  };
  const root = treeOf(text);
  return root ? below(root) : [];
}

/**
 * Changes a JSON file's text in place. jsonc-parser's own `modify` reformats the neighbours of an edit and
 * drops their comments. Here a removal undoes an insertion to the byte.
 */
export class JsonFile {
  private readonly newline: string;
  private readonly indent: string;

  /** Of a repeated key the last counts, as in a harness. With `hiddenLevel`, the one that many before it does. */
  constructor(
    public text: string,
    private readonly source: string,
    private readonly hiddenLevel = 0,
  ) {
    parseJsonc(text, source);
    this.newline = text.includes("\r\n") ? "\r\n" : "\n";
    this.indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  }

  private node(path: JsonPath): Node | undefined {
    return path.reduce<Node | undefined>((parent, key) => {
      if (typeof key === "number") return parent?.type === "array" ? parent.children?.[key] : undefined;
      const named = propertiesNamed(parent, key);
      return (named.at(-1 - this.hiddenLevel) ?? named[0])?.children?.[1];
    }, treeOf(this.text));
  }

  get<Value = unknown>(path: JsonPath): Value | undefined {
    const node = this.node(path);
    return node && JSON.parse(JSON.stringify(getNodeValue(node)));
  }

  /** The items of a list, which may be absent. */
  list<Item>(path: JsonPath): Item[] {
    const items = this.get(path) ?? [];
    if (Array.isArray(items)) return items;
    throw this.misshapen(path, "a list");
  }

  set(path: JsonPath, value: unknown): void {
    const node = this.node(path);
    if (node) {
      if (!isDeepStrictEqual(this.get(path), value))
        this.splice(node.offset, node.length, this.render(value, this.marginAt(node.offset)));
    } else if (path.length === 0) {
      this.text += `${/\S$/.test(this.text.replace(/^\ufeff/, "")) ? this.newline : ""}${this.render(value, "")}${this.newline}`;
    } else {
      const [above, key] = [path.slice(0, -1), path.at(-1) as string];
      const parent = this.node(above);
      if (parent && parent.type !== "object") throw this.misshapen(above, "an object");
      if (parent) this.insert(parent, `${JSON.stringify(key)}: `, value);
      else this.set(above, { [key]: value });
    }
  }

  /** Sets these keys of an object, and keeps its others. */
  merge(path: JsonPath, values: object): void {
    if (!this.node(path)) this.set(path, values);
    for (const [key, value] of Object.entries(values)) this.set([...path, key], value);
  }

  append(path: JsonPath, value: unknown): void {
    const isAbsent = this.list(path).length === 0 && this.node(path)?.type !== "array";
    if (isAbsent) this.set(path, [value]);
    else this.insert(this.node(path) as Node, "", value);
  }

  /** Also removes each container that this leaves with nothing in it, not even a comment. */
  remove(path: JsonPath): void {
    const found = this.node(path);
    const node = found?.parent?.type === "property" ? found.parent : found;
    const siblings = node?.parent?.children;
    if (!node || !siblings) return;
    const previous = siblings[siblings.indexOf(node) - 1];
    const end = node.offset + node.length;
    const [after, before] = [this.commaAfter(end), previous && this.commaAfter(previous.offset + previous.length)];
    if (after !== undefined) this.splice(after, 1, "");
    const start = this.startOfSpace(node.offset, end);
    this.splice(start, end - start, "");
    if (after === undefined && before !== undefined) this.splice(before, 1, "");

    const parent = this.node(path.slice(0, -1)) as Node;
    if (this.text.slice(parent.offset + 1, parent.offset + parent.length - 1).trim() !== "") return;
    // Without it, an earlier key of the same name would come into force.
    const hidesAnother = propertiesNamed(parent.parent?.parent, path.at(-2)).indexOf(parent.parent as Node) > 0;
    if (path.length > 1 && !hidesAnother) this.remove(path.slice(0, -1));
    else this.splice(parent.offset, parent.length, "{}");
  }

  /** The space before a node goes with it, unless its line break ends a comment that would swallow what follows. */
  private startOfSpace(offset: number, end: number): number {
    const before = this.text.slice(0, offset).trimEnd();
    const lastLine = before.slice(before.lastIndexOf("\n") + 1);
    // A quote that is never closed stands in a comment, so what follows it is kept.
    const endsInComment = lastLine.replace(/"(?:\\.|[^"\\])*("?)/g, (text, end) => (end ? "" : text)).includes("//");
    return endsInComment && !/^[ \t]*(\r?\n|$)/.test(this.text.slice(end)) ? offset : before.length;
  }

  /** Adds a last child. A comment after the one that was last stays with it. */
  private insert(parent: Node, label: string, value: unknown): void {
    const last = parent.children?.at(-1);
    const close = parent.offset + parent.length - 1;
    const at = this.text.slice(0, close).trimEnd().length;
    const isOneLine = !this.text.slice(parent.offset, close).includes("\n");
    const outer = this.marginAt(parent.offset);
    const margin =
      last && this.marginAt(last.offset).length > outer.length ? this.marginAt(last.offset) : outer + this.indent;
    const hasTrailingComma = last !== undefined && this.commaAfter(last.offset + last.length) !== undefined;
    const child =
      last && isOneLine
        ? ` ${label}${JSON.stringify(value)}`
        : `${this.newline}${margin}${label}${this.render(value, margin)}`;
    this.splice(at, 0, `${child}${hasTrailingComma ? "," : ""}${!last && isOneLine ? this.newline + outer : ""}`);
    if (last && !hasTrailingComma) this.splice(last.offset + last.length, 0, ",");
  }

  private commaAfter(offset: number): number | undefined {
    const scanner = createScanner(this.text, true);
    scanner.setPosition(offset);
    scanner.scan();
    return this.text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
  }

  private marginAt(offset: number): string {
    return /^[ \t]*/.exec(this.text.slice(this.text.lastIndexOf("\n", offset) + 1, offset))?.[0] ?? "";
  }

  private render(value: unknown, margin: string): string {
    return JSON.stringify(value, null, this.indent).replaceAll("\n", this.newline + margin);
  }

  private splice(offset: number, length: number, replacement: string): void {
    this.text = this.text.slice(0, offset) + replacement + this.text.slice(offset + length);
  }

  private misshapen(path: JsonPath, expected: string): PostbookError {
    return new PostbookError(
      "invalid_input",
      `${path.join(".")} in ${this.source} is not ${expected}.`,
      "Mend the file, and try again.",
    );
  }
}

// Writes one declaration file an entry, with every type worked out. The compiler's own would bring along
// the store's internals, and the packages that those and the schemas' types need.
import { writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { SignatureKind, SymbolFlags, TypeFlags } from "typescript/sync";
import { withChecker } from "./type-checker.mjs";

const SOURCES = `${resolve("src")}/`.toLowerCase();
const isOurs = (symbol) => symbol?.declarations[0]?.path.toLowerCase().startsWith(SOURCES);
const indented = (lines) => `{\n${lines.join("\n").replace(/^/gm, "  ")}\n}`;

class Declarations {
  /** The types that have a name in the sources, by their id. Each is declared once. */
  named = new Map();

  constructor(checker) {
    this.checker = checker;
  }

  comment(symbol) {
    const text = this.checker.getDocumentationCommentOfSymbol(symbol);
    return text && `/** ${text.replaceAll("\n", "\n * ")} */\n`;
  }

  nameFor(type, symbol) {
    if (!this.named.has(type.id)) {
      const namesakes = [...this.named.values()].filter((other) => other.symbol.name === symbol.name).length;
      this.named.set(type.id, { type, symbol, name: symbol.name + (namesakes > 0 ? namesakes + 1 : "") });
    }
    return this.named.get(type.id).name;
  }

  /** A type where it is used. */
  reference(type) {
    const alias = type.getAliasSymbol();
    if (isOurs(alias) && type.getAliasTypeArguments().length === 0) return this.nameFor(type, alias);
    const symbol = type.getSymbol();
    if (!(symbol?.flags & (SymbolFlags.Interface | SymbolFlags.Class))) return this.structure(type);
    if (isOurs(symbol)) return type.isClassOrInterface() ? this.nameFor(type, symbol) : this.structure(type);
    const parameters = type.isTypeReference() ? this.checker.getTypeArguments(type) : [];
    if (parameters.length === 0) return symbol.name;
    return `${symbol.name}<${parameters.map((parameter) => this.reference(parameter)).join(", ")}>`;
  }

  structure(type) {
    if (type.isErrorType()) throw new Error("A public type does not compile. Run `npm run typecheck`.");
    if (type.isUnionType()) return this.union(type.getTypes());
    if (!type.isObjectType() && !type.isIntersectionType()) return this.checker.typeToString(type);
    if (this.checker.isTupleType(type))
      return `[${this.checker.getTypeArguments(type).map((item) => this.reference(item))}]`;
    const [call] = type.getCallSignatures();
    if (call) return `(${this.parameters(call)}) => ${this.reference(call.getReturnType())}`;
    return indented(this.members(type));
  }

  union(types) {
    const wrapped = (type) =>
      type.getCallSignatures().length > 0 ? `(${this.reference(type)})` : this.reference(type);
    return types.map(wrapped).join(" | ").replace("false | true", "boolean");
  }

  /** The question mark already allows `undefined`. */
  field(symbol, isOptional) {
    const type = this.checker.getTypeOfSymbol(symbol);
    const name = /^\w+$/.test(symbol.name) ? symbol.name : JSON.stringify(symbol.name);
    if (!isOptional || !type.isUnionType()) return `${name}${isOptional ? "?" : ""}: ${this.reference(type)}`;
    const present = type.getTypes().filter(({ flags }) => !(flags & TypeFlags.Undefined));
    return `${name}?: ${present.length === 1 ? this.reference(present[0]) : this.union(present)}`;
  }

  parameters(signature) {
    const isOptional = ({ valueDeclaration }) => this.checker.isOptionalParameter(valueDeclaration.resolve());
    return signature
      .getParameters()
      .map((parameter) => this.field(parameter, isOptional(parameter)))
      .join(", ");
  }

  members(type, bases = []) {
    const isInherited = ({ id, name }) => bases.some((base) => base.getProperty(name)?.id === id);
    const property = (symbol) => {
      const modifier = this.checker.isReadonlySymbol(symbol) ? "readonly " : "";
      return `${this.comment(symbol)}${modifier}${this.field(symbol, symbol.flags & SymbolFlags.Optional)};`;
    };
    const index = ({ keyType, valueType }) => `[key: ${this.reference(keyType)}]: ${this.reference(valueType)};`;
    const own = type.getProperties().filter((symbol) => !isInherited(symbol));
    return [...own.map(property), ...type.getIndexInfos().map(index)];
  }

  declaration({ type, symbol, name }) {
    if (symbol.flags & SymbolFlags.TypeAlias) return `type ${name} = ${this.structure(type)};`;
    const bases = type.getBaseTypes();
    const heading = bases.length > 0 ? `${name} extends ${bases.map((base) => this.reference(base)).join(", ")}` : name;
    const members = this.members(type, bases);
    if (symbol.flags & SymbolFlags.Interface) return `interface ${heading} ${indented(members)}`;
    const [construct] = this.checker.getSignaturesOfType(this.checker.getTypeOfSymbol(symbol), SignatureKind.Construct);
    return `declare class ${heading} ${indented([`constructor(${this.parameters(construct)});`, ...members])}`;
  }

  file(exported) {
    const blocks = [];
    for (const symbol of exported.map((each) => this.checker.getAliasedSymbol(each))) {
      if (symbol.flags & SymbolFlags.Function) {
        const [call] = this.checker.getTypeOfSymbol(symbol).getCallSignatures();
        const signature = `(${this.parameters(call)}): ${this.reference(call.getReturnType())}`;
        blocks.push(`${this.comment(symbol)}declare function ${symbol.name}${signature};`);
      } else this.nameFor(this.checker.getDeclaredTypeOfSymbol(symbol), symbol);
    }
    // Declaring one may name more, which this loop then reaches too.
    for (const entry of this.named.values()) blocks.push(this.comment(entry.symbol) + this.declaration(entry));
    return `${[`export { ${exported.map(({ name }) => name).join(", ")} };`, ...blocks].join("\n\n")}\n`;
  }
}

export function buildTypes(entries) {
  withChecker((checker, exportsOf) => {
    for (const [name, file] of Object.entries(entries))
      writeFileSync(`dist/${name}.d.ts`, new Declarations(checker).file(exportsOf(file)));
  });
}

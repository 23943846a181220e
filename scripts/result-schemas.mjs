// JSON Schemas of what each route answers, from the types that the compiler has checked the code against.
import { writeFileSync } from "node:fs";
import { SymbolFlags, TypeFlags } from "typescript/sync";
import { withChecker } from "./releases/names/type-checker.mjs";

const PRIMITIVES = [
  [TypeFlags.StringLike, "string"],
  [TypeFlags.NumberLike, "number"],
  [TypeFlags.BooleanLike, "boolean"],
  [TypeFlags.Null, "null"],
];

const INLINE_CHARACTERS = 400;

/** Such as `Omit<Content, …>` is named after what it is made from. */
function aliasOf(type) {
  const [source] = type.getAliasTypeArguments() ?? [];
  const symbol = source ? source.getSymbol() : type.getAliasSymbol();
  return symbol && /^[A-Z]/.test(symbol.name) ? symbol.name : undefined;
}

class SchemaWriter {
  /** Each interface stands once, under its name. */
  named = {};
  #names = new Map();
  #written = new Map();

  constructor(checker) {
    this.checker = checker;
  }

  schemaOf(type) {
    if (!this.#written.has(type.id)) {
      const schema = this.#write(type);
      const alias = JSON.stringify(schema).length > INLINE_CHARACTERS && aliasOf(type);
      this.#written.set(type.id, alias ? this.#reference(alias, type, () => schema) : schema);
    }
    return this.#written.get(type.id);
  }

  #write(type) {
    const { checker } = this;
    if (type.isUnionType()) return this.#union(type.getTypes());
    if (type.isStringLiteralType()) return { type: "string", enum: [type.value] };
    const primitive = PRIMITIVES.find(([flags]) => type.flags & flags);
    if (primitive) return { type: primitive[1] };
    if (checker.isArrayType(type) || checker.isTupleType(type))
      return { type: "array", items: this.#union(checker.getTypeArguments(type)) };
    if (!type.isObjectType() && !type.isIntersectionType()) return {};
    const symbol = type.getSymbol();
    return symbol && symbol.flags & SymbolFlags.Interface
      ? this.#reference(symbol.name, type, () => this.#object(type))
      : this.#object(type);
  }

  #union(members) {
    const present = members.filter(({ flags }) => !(flags & (TypeFlags.Undefined | TypeFlags.Never)));
    const words = present.filter((member) => member.isStringLiteralType());
    const others = present.filter((member) => !words.includes(member)).map((member) => this.schemaOf(member));
    const all = [...(words.length > 0 ? [{ type: "string", enum: words.map(({ value }) => value) }] : []), ...others];
    const anyOf = [...new Map(all.map((schema) => [JSON.stringify(schema), schema])).values()];
    return anyOf.length > 1 ? { anyOf } : (anyOf[0] ?? {});
  }

  #reference(wanted, type, write) {
    if (!this.#names.has(type.id)) {
      let name = wanted;
      for (let number = 2; name in this.named; number++) name = `${wanted}${number}`;
      this.#names.set(type.id, name);
      this.named[name] = {};
      this.named[name] = write();
    }
    return { $ref: `#/components/schemas/${this.#names.get(type.id)}` };
  }

  #object(type) {
    const fields = type.getProperties().map((field) => {
      const own = this.checker.getTypeOfSymbol(field);
      const mayBeAbsent = (own.isUnionType() ? own.getTypes() : [own]).some(
        ({ flags }) => flags & (TypeFlags.Undefined | TypeFlags.Unknown),
      );
      return {
        name: field.name,
        schema: this.schemaOf(own),
        isRequired: !mayBeAbsent && !(field.flags & SymbolFlags.Optional),
      };
    });
    const [index] = type.getIndexInfos();
    return {
      type: "object",
      ...(fields.length > 0 && {
        properties: Object.fromEntries(fields.map(({ name, schema }) => [name, schema])),
        required: fields.filter(({ isRequired }) => isRequired).map(({ name }) => name),
      }),
      ...(index && { additionalProperties: this.schemaOf(index.valueType) }),
    };
  }
}

/** `operations` are the catalog's, by the names that it exports them under. */
export function buildResultSchemas(operations) {
  const schemas = withChecker((checker, exportsOf) => {
    const writer = new SchemaWriter(checker);
    const ofOperations = exportsOf("src/operations/catalog.ts").map((symbol) => {
      const operation = checker.getTypeOfSymbol(checker.getAliasedSymbol(symbol));
      const [, result] = checker.getTypeArguments(operation);
      return [operations[symbol.name].name, result];
    });
    const others = exportsOf("src/api/http/results.ts")
      .flatMap((symbol) => checker.getDeclaredTypeOfSymbol(symbol).getProperties())
      .map((field) => [field.name, checker.getTypeOfSymbol(field)]);
    const results = [...ofOperations, ...others].map(([name, type]) => [name, writer.schemaOf(type)]);
    return { results: Object.fromEntries(results), named: writer.named };
  });
  writeFileSync("dist/result-schemas.json", JSON.stringify(schemas));
}

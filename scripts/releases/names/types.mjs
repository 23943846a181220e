import { SymbolFlags } from "typescript/sync";
import { withChecker } from "./type-checker.mjs";

const ENTRIES = { postbook: "src/bus/index.ts", "postbook/sealed": "src/sealed/index.ts" };

/** What the compiler knows: the library's exports, the error codes and the result of each operation. */
export function typeNames(tree, operations) {
  return withChecker((checker, exportsOf) => {
    const resolved = (symbol) => (symbol.flags & SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol);
    const typeOf = (symbol) =>
      symbol.flags & SymbolFlags.Type ? checker.getDeclaredTypeOfSymbol(symbol) : checker.getTypeOfSymbol(symbol);
    const returnOf = (signature) => checker.getAwaitedType(checker.getReturnTypeOfSignature(signature));
    const isBuiltIn = (symbol) =>
      symbol?.declarations.some(({ path }) => /node_modules|\/lib\.[\w.]+\.d\.ts$/.test(path));

    const library = Object.entries(ENTRIES).flatMap(([entry, file]) =>
      exportsOf(file).map((symbol) => [`library ${entry} ${symbol.name}`, typeOf(resolved(symbol))]),
    );
    const results = exportsOf("src/operations/catalog.ts").map((symbol) => {
      const operation = typeOf(resolved(symbol));
      const [signature] = typeOf(operation.getProperty("result") ?? operation.getProperty("run")).getCallSignatures();
      return [`result ${operations[symbol.name].name}`, returnOf(signature)];
    });

    /** Fields, arguments and literal values at every depth. `above` ends a type that holds itself. */
    function namesIn(name, type, above = []) {
      if (above.includes(type.id)) return [name];
      const inner = (suffix, part) => namesIn(name + suffix, part, [...above, type.id]);
      if (type.isUnionType()) return type.getTypes().flatMap((member) => inner("", member));
      if (type.isStringLiteralType()) return [name, `${name} = ${type.value}`];
      if (checker.isArrayType(type)) return [name, ...inner("[]", checker.getTypeArguments(type)[0])];
      if (!(type.isObjectType() || type.isIntersectionType()) || checker.isTupleType(type)) return [name];
      return [
        name,
        ...type
          .getProperties()
          .filter((field) => !isBuiltIn(field))
          .flatMap((field) => inner(`.${field.name}`, checker.getTypeOfSymbol(field))),
        ...type.getIndexInfos().flatMap(({ valueType }) => inner(".*", valueType)),
        // What a function returns is listed under its own name, as an export or as an operation's result.
        ...type
          .getCallSignatures()
          .flatMap((signature) => signature.getParameters().map((input, index) => [`(${index + 1})`, input]))
          .flatMap(([position, input]) => inner(position, checker.getTypeOfSymbol(input))),
      ];
    }

    return [...library, ...results].flatMap(([name, type]) => namesIn(name, type));
  }, tree);
}

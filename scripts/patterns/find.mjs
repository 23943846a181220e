import { parse } from "acorn";
import { simple } from "acorn-walk";
import { transformSync } from "esbuild";

/** It is valid both as text and as a count, so it can stand for whatever a template fills in. */
const FILLER = "3";

function textOf(node, constants, form = "cooked") {
  const part = (inner) => textOf(inner, constants) ?? FILLER;
  switch (node?.type) {
    case "Identifier":
      return constants.get(node.name);
    case "TaggedTemplateExpression":
      return textOf(node.quasi, constants, "raw");
    case "TemplateLiteral":
      return node.quasis
        .map(({ value, tail }, index) => value[form] + (tail ? "" : part(node.expressions[index])))
        .join("");
    case "BinaryExpression": {
      const isText = [node.left, node.right].some((side) => textOf(side, constants) !== undefined);
      return isText && node.operator === "+" ? part(node.left) + part(node.right) : undefined;
    }
    default:
      return typeof node?.value === "string" ? node.value : undefined;
  }
}

/** The regular expressions in a TypeScript source: literals, `RegExp` of a text, and a JSON Schema's `pattern`. */
export function patternsIn(source, loader = "ts") {
  const tree = parse(transformSync(source, { loader }).code, { ecmaVersion: "latest", sourceType: "module" });
  const constants = new Map();
  simple(tree, { VariableDeclarator: ({ id, init }) => constants.set(id.name, textOf(init, constants)) });
  const text = (node) => textOf(node, constants);
  const found = [];
  const add = (pattern, flags = "") => pattern !== undefined && found.push({ pattern, flags });
  const constructed = ({ callee, arguments: [pattern, flags] }) =>
    callee.name === "RegExp" && add(text(pattern), text(flags));
  simple(tree, {
    Literal: ({ regex }) => regex && add(regex.pattern, regex.flags),
    NewExpression: constructed,
    CallExpression: constructed,
    Property: ({ key, value }) => key.name === "pattern" && add(text(value), "u"),
  });
  return found;
}

import { fieldsTable } from "./fields.mjs";
import { code, codes, prose, table } from "./markdown.mjs";

const routeOf = ({ method, path }) => code(`${method.toUpperCase()} ${path}`);
const callersOf = (roles) => roles.join(", ") || "anyone";

export function routesPage({ API, ROUTES, RELAY_ROUTES }) {
  const operationSection = (operation) => {
    const routes = ROUTES.filter((route) => route.operation === operation);
    return [
      `### ${operation.name}`,
      `${routes.map(routeOf).join(", ")}. For: ${callersOf(routes[0].roles)}.`,
      prose(operation.description),
      fieldsTable(operation),
    ];
  };
  const operations = [...new Set(ROUTES.flatMap(({ operation }) => operation ?? []))];
  return [
    "# HTTP routes",
    `The server's routes are under ${code(API)}. Each is for the holders of certain [credentials](http.md#credentials); a reader has none, on a server that requires none. [The HTTP API](http.md) also covers \`/mcp\` and the terminals' WebSocket.`,
    "## Operations",
    "Each but those that make, compare, merge and remove directions is also a [method of the library](surfaces.md#library), in camelCase. A `:name` in a path is that field.",
    ...operations.sort((one, other) => (one.name < other.name ? -1 : 1)).flatMap(operationSection),
    "## Other routes",
    table(
      ["Route", "For", "Does"],
      ROUTES.filter(({ operation }) => !operation).map((route) => [
        routeOf(route),
        callersOf(route.roles),
        prose(route.summary),
      ]),
    ),
    "## The relay's routes",
    "These are served by [`postbook relay`](relay.md#routes), from its root.",
    table(
      ["Route", "Body", "Status"],
      RELAY_ROUTES.map((route) => [routeOf(route), codes(Object.keys(route.fields ?? {})), `${route.status ?? 200}`]),
    ),
  ];
}

import { once } from "node:events";
import { WebSocket } from "ws";
import { withServer } from "../server.mjs";
import { schemaNames } from "./schema.mjs";

function describedNames(route, { parameters = [], requestBody }) {
  const body = requestBody?.content["application/json"].schema ?? {};
  const properties = {
    ...Object.fromEntries(parameters.map(({ name, schema }) => [name, schema])),
    ...body.properties,
  };
  return [route, ...Object.entries(properties).flatMap(([name, schema]) => schemaNames(`${route} ${name}`, schema))];
}

/** OpenAPI has no place for these two. Each shows that it is there by asking for a credential. */
async function undescribedNames(origin) {
  const mcp = await fetch(`${origin}/mcp`, { method: "POST" });
  const socket = new WebSocket(`${origin}/api/v1/terminals/none`, ["postbook", "bearer.none"]);
  const [, terminals] = await once(socket, "unexpected-response");
  terminals.destroy();
  return [
    ...(mcp.status === 401 ? ["route POST /mcp"] : []),
    ...(terminals.statusCode === 401 ? ["route WebSocket /api/v1/terminals/{id}"] : []),
  ];
}

/** As the running server describes them, with the hub's among them. */
export function serverRouteNames(program, scratch) {
  return withServer(program, scratch, async (origin) => {
    const { paths } = await (await fetch(`${origin}/api/v1/openapi.json`)).json();
    const described = Object.entries(paths).flatMap(([path, { parameters: _, ...methods }]) =>
      Object.entries(methods).flatMap(([method, about]) =>
        describedNames(`route ${method.toUpperCase()} ${path}`, about),
      ),
    );
    return [...described, ...(await undescribedNames(origin))];
  });
}

export function relayRouteNames(routes) {
  return routes.flatMap(({ method, path, fields = {} }) => {
    const route = `relay route ${method.toUpperCase()} ${path}`;
    return [route, ...Object.keys(fields).map((field) => `${route} ${field}`)];
  });
}

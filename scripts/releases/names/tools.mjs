import { connectMcp } from "../../scratch.mjs";
import { schemaNames } from "./schema.mjs";

const GROUPS = ["mail", "files", "board", "swarm", "sealed"];

/** The running server says which tools there are. Their operations add the fields that are accepted but unlisted. */
export async function toolNames(program, { root, env }, { operations, inputSchema }) {
  const names = [];
  for (const group of GROUPS) {
    const server = await connectMcp({ program, cwd: root, env, args: ["--tools", group] });
    const { tools } = await server.client.listTools().finally(server.close);
    for (const tool of tools) {
      const operation = Object.values(operations).find(({ name }) => name === tool.name);
      names.push(
        `tool ${tool.name} in ${group}`,
        ...[tool.inputSchema, inputSchema(operation)].flatMap((schema) =>
          schemaNames(`tool ${tool.name} input`, schema),
        ),
      );
    }
  }
  return names;
}

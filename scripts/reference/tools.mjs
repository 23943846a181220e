import { fieldsTable } from "./fields.mjs";
import { code, prose, table } from "./markdown.mjs";

function toolSection(operation) {
  const { unlisted = [] } = operation.tool;
  return [
    `### ${operation.name}`,
    prose(operation.description),
    fieldsTable(operation, (name) => (unlisted.includes(name) ? " (unlisted)" : "")),
  ];
}

export function toolsPage({ TOOL_GROUPS, toolsOf }) {
  const groups = TOOL_GROUPS.map((group) => [group, toolsOf([group])]);
  const link = ({ name }) => `[${code(name)}](#${name})`;
  return [
    "# MCP tools",
    "`postbook mcp --tools` picks the [groups](surfaces.md#mcp). Tools also take the [common fields](surfaces.md#input). An unlisted field is accepted, but left out of the schema that a model reads.",
    table(
      ["Group", "Tools"],
      groups.map(([group, tools]) => [code(group), tools.map(link).join(", ")]),
    ),
    ...groups.flatMap(([group, tools]) => [`## Group ${code(group)}`, ...tools.flatMap(toolSection)]),
  ];
}

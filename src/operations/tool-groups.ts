import { PostbookError, quoted } from "../errors.js";
import { type AnyOperation, TOOL_GROUPS, type ToolUse } from "./operation.js";
import { TOOLS } from "./tools.js";

export type ToolOperation = AnyOperation & { tool: ToolUse };

export function toolsOf(groups: readonly string[]): ToolOperation[] {
  const place = ({ tool }: ToolOperation): number => tool.order ?? TOOLS.length;
  return [...new Set(groups)].flatMap((group) => {
    const tools = TOOLS.filter((operation): operation is ToolOperation => operation.tool?.group === group);
    if (tools.length > 0) return tools.sort((left, right) => place(left) - place(right));
    throw new PostbookError(
      "invalid_input",
      `There is no group of tools named ${quoted(group)}.`,
      `Choose from: ${TOOL_GROUPS.join(", ")}.`,
    );
  });
}

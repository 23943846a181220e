import { TOOL_GROUPS } from "../operations/operation.js";
import { toolsOf } from "../operations/tool-groups.js";

// Hooks read this list and must not load the operations, so the build writes it out.
/** An installer approves these, and no group with a tool that starts a process or calls another host. */
export const APPROVED_TOOLS: string[] = TOOL_GROUPS.map((group) => toolsOf([group]))
  .filter((tools) => tools.every(({ tool }) => tool.effect !== "runs" && tool.effect !== "calls"))
  .flatMap((tools) => tools.map(({ name }) => name));

import * as METHODS from "./methods.js";
import type { AnyOperation } from "./operation.js";

// Looking through all operations would put all of them into the MCP server's bundle, so the build writes this list out.
export const TOOLS: AnyOperation[] = Object.values<AnyOperation>(METHODS).filter(({ tool }) => tool);

import type { Tool } from "@modelcontextprotocol/sdk/types.js";
import { PostbookError, quoted } from "../../errors.js";
import * as OPERATIONS from "../../operations/catalog.js";
import type { AnyOperation, Field } from "../../operations/operation.js";

export interface ToolEntry {
  operation: AnyOperation;
  /** Fields that are accepted but not worth every model's attention. */
  unlisted?: string[];
  /** Reading mail counts as read-only: it changes nothing but the reader's own receipt. */
  effect: "reads" | "sets" | "sends" | "runs" | "calls";
}

export const TOOL_GROUPS = {
  mail: [
    { operation: OPERATIONS.whoami, effect: "sets" },
    { operation: OPERATIONS.setStatus, effect: "sets" },
    { operation: OPERATIONS.listAgents, effect: "reads" },
    { operation: OPERATIONS.send, effect: "sends", unlisted: ["global"] },
    { operation: OPERATIONS.reply, effect: "sends", unlisted: ["priority"] },
    { operation: OPERATIONS.request, effect: "sends", unlisted: ["priority"] },
    { operation: OPERATIONS.handoff, effect: "sends", unlisted: ["priority"] },
    { operation: OPERATIONS.inbox, effect: "reads", unlisted: ["of"] },
    { operation: OPERATIONS.read, effect: "reads", unlisted: ["peek"] },
    { operation: OPERATIONS.ack, effect: "sets", unlisted: ["all"] },
    { operation: OPERATIONS.wait, effect: "reads", unlisted: ["scope"] },
    { operation: OPERATIONS.search, effect: "reads" },
  ],
  files: [
    { operation: OPERATIONS.reserve, effect: "sets" },
    { operation: OPERATIONS.release, effect: "sets", unlisted: ["of"] },
    { operation: OPERATIONS.listReservations, effect: "reads", unlisted: ["all"] },
  ],
  board: [
    { operation: OPERATIONS.boardWrite, effect: "sets" },
    { operation: OPERATIONS.boardRead, effect: "reads", unlisted: ["limit"] },
    { operation: OPERATIONS.boardWatch, effect: "sets" },
  ],
  swarm: [
    { operation: OPERATIONS.listRoles, effect: "reads" },
    { operation: OPERATIONS.dispatch, effect: "runs" },
    { operation: OPERATIONS.listWorkers, effect: "reads" },
    { operation: OPERATIONS.stopWorker, effect: "sets" },
  ],
  sealed: [
    { operation: OPERATIONS.claimAddress, effect: "calls", unlisted: ["import_keys", "relay"] },
    { operation: OPERATIONS.lookup, effect: "calls" },
    { operation: OPERATIONS.registerSelfhost, effect: "calls" },
    { operation: OPERATIONS.heartbeat, effect: "calls" },
  ],
} satisfies Record<string, ToolEntry[]>;

export type ToolGroup = keyof typeof TOOL_GROUPS;

export function toolsOf(groups: string[]): ToolEntry[] {
  return [...new Set(groups)].flatMap((group) => {
    if (Object.hasOwn(TOOL_GROUPS, group)) return TOOL_GROUPS[group as ToolGroup] as ToolEntry[];
    const known = Object.keys(TOOL_GROUPS).join(", ");
    throw new PostbookError(
      "invalid_input",
      `There is no group of tools named ${quoted(group)}.`,
      `Choose from: ${known}.`,
    );
  });
}

/** What a model needs of a schema. Bounds cost tokens in every session, and a refusal explains them. */
function brief({ type, enum: choices, items, description }: Field): object {
  return {
    type: typeof type === "string" ? type : type[0],
    ...(choices ? { enum: choices } : {}),
    ...(items ? { items: brief(items) } : {}),
    ...(description ? { description } : {}),
  };
}

export function describeTool({ operation, effect, unlisted = [] }: ToolEntry): Tool {
  const listed = Object.entries(operation.fields).filter(([name]) => !unlisted.includes(name));
  return {
    name: operation.name,
    description: operation.description,
    inputSchema: {
      type: "object",
      properties: {
        ...Object.fromEntries(listed.map(([name, field]) => [name, brief(field)])),
        ...((effect === "sends" || effect === "runs") && { retry_key: { type: "string" } }),
      },
      ...(operation.required && { required: [...operation.required] }),
    },
    // Codex asks for approval unless a tool is read-only, or says that it is neither destructive nor open.
    annotations:
      effect === "reads"
        ? { readOnlyHint: true }
        : { destructiveHint: false, openWorldHint: effect === "runs" || effect === "calls" },
  };
}

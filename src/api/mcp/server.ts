import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import type { RequestHandlerExtra } from "@modelcontextprotocol/sdk/shared/protocol.js";
import {
  type CallToolRequest,
  CallToolRequestSchema,
  type CallToolResult,
  ErrorCode,
  ListToolsRequestSchema,
  McpError,
  type ServerNotification,
  type ServerRequest,
} from "@modelcontextprotocol/sdk/types.js";
import type { Caller } from "../../bus/caller.js";
import type { Door } from "../../bus/door.js";
import { PostbookError, quoted } from "../../errors.js";
import { type CallStamp, stampOf } from "../../harnesses/callers.js";
import { KNOWN_HARNESSES } from "../../harnesses/catalog.js";
import { LIMITS } from "../../limits.js";
import { fitResult } from "../../operations/fit.js";
import type { ToolOperation } from "../../operations/tool-groups.js";
import { VERSION } from "../../version.js";
import { describeTool, INSTRUCTIONS } from "./tools.js";

/** Several harnesses restart a call's time limit at each progress notification. */
const PROGRESS_SECONDS = 2;

/** A harness adds these to every tool for its own use. */
const ADDED_FIELDS = KNOWN_HARNESSES.flatMap(({ addedFields = [] }) => addedFields);

type Extra = RequestHandlerExtra<ServerRequest, ServerNotification>;

export interface ServerOptions {
  tools: ToolOperation[];
  isBrief?: boolean | undefined;
  /** Asked at each call, so that a store which cannot be opened is a tool's error and not a dead server. */
  door(): Promise<Door>;
  caller(stamp: CallStamp): Caller | Promise<Caller>;
}

export function createServer(options: ServerOptions): Server {
  const server = new Server(
    { name: "postbook", version: VERSION },
    { capabilities: { tools: {} }, instructions: INSTRUCTIONS },
  );
  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: options.tools.map(describeTool) }));
  server.setRequestHandler(CallToolRequestSchema, async ({ params }, extra): Promise<CallToolResult> => {
    const tool = requireTool(params.name, options.tools);
    const stopReporting = reportProgress(extra);
    try {
      return asText(await callTool(tool, params, extra.signal, options));
    } catch (error) {
      return { ...asText(fitResult(PostbookError.from(error).toJSON(), LIMITS.mcpResultCharacters)), isError: true };
    } finally {
      stopReporting();
    }
  });
  return server;
}

/** One text item and no `structuredContent`: harnesses disagree on which of the two they show. */
function asText(value: object): CallToolResult {
  return { content: [{ type: "text", text: JSON.stringify(value) }] };
}

/** The protocol counts an unknown tool as its own error, and not as a tool's. */
function requireTool(name: string, tools: ToolOperation[]): ToolOperation {
  const tool = tools.find((each) => each.name === name);
  if (tool) return tool;
  const names = tools.map((each) => each.name).join(", ");
  throw new McpError(ErrorCode.InvalidParams, `There is no tool named ${quoted(name)}. The tools are: ${names}.`);
}

async function callTool(
  tool: ToolOperation,
  params: CallToolRequest["params"],
  signal: AbortSignal,
  { door, caller, isBrief }: ServerOptions,
): Promise<object> {
  const { _session, ...input } = params.arguments ?? {};
  // Elsewhere an empty name is refused, so that an unset variable cannot make a script the director.
  if (input.as === "") input.as = undefined;
  for (const field of ADDED_FIELDS) delete input[field];
  return (await door()).call(tool, input, await caller(stampOf(params._meta, _session)), {
    signal,
    isBrief,
    resultCharacters: LIMITS.mcpResultCharacters,
  });
}

function reportProgress({ _meta, sendNotification }: Extra): () => void {
  const progressToken = _meta?.progressToken;
  if (progressToken === undefined) return () => {};
  let progress = 0;
  const timer = setInterval(() => {
    progress += PROGRESS_SECONDS;
    // A client that has gone is noticed by its closed input, not here.
    sendNotification({ method: "notifications/progress", params: { progressToken, progress } }).catch(() => {});
  }, PROGRESS_SECONDS * 1000);
  return () => clearInterval(timer);
}

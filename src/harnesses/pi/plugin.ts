import type { HookAnswer, Payload } from "../harness.js";
import { askHook, askHookNow, isSuperseded, type PluginSession, startWaker } from "../plugin-bridge.js";
import type { PluginCall, PluginPayload } from "../plugin-dialect.js";
import { connectMcp, type McpPipe } from "./mcp-pipe.js";

/** Older versions of Pi have no MCP client, so the extension offers the server's tools itself. */
async function offerTools(pi: Payload, server: McpPipe): Promise<void> {
  for (const { name, description, inputSchema } of (await server.request("tools/list", {})).tools) {
    pi.registerTool({
      name: `postbook_${name}`,
      label: `Postbook ${name}`,
      description,
      parameters: inputSchema,
      async execute(_callId: string, input: object, signal: AbortSignal) {
        const { content, isError } = await server.request("tools/call", { name, arguments: input }, signal);
        if (isError) throw new Error(content[0].text);
        return { content, details: {} };
      },
    });
  }
}

function callOf(tool: string, input: Payload = {}): PluginCall {
  if (tool === "bash") return { command: input.command };
  const isOfFile = tool === "read" || tool === "write" || tool === "edit";
  return isOfFile ? { file: String(input.path).replace(/^@/, ""), use: tool } : {};
}

export default function postbook(pi: Payload): void {
  if (isSuperseded("pi")) return;
  let stops: (() => void)[] = [];
  const warnings = new Map<string, string>();
  const note = (content: string): object => ({ customType: "postbook", content, display: true });
  let woken = false;
  const startTurn = (notice: string): void =>
    pi.sendMessage(note(notice), { triggerTurn: true, deliverAs: "followUp" });
  const wake = (notice: string): void => {
    woken = true;
    startTurn(notice);
  };
  const shown = (context: Payload, answer: HookAnswer): HookAnswer => {
    if (answer.for_person && context.hasUI) context.ui.notify(answer.for_person, "info");
    return answer;
  };
  const where = ({ sessionManager, cwd, hasUI }: Payload): PluginSession => ({
    session_id: sessionManager.getSessionId(),
    cwd,
    pid: process.pid,
    headless: !hasUI,
  });
  const hook = (context: Payload, told: Omit<PluginPayload, keyof PluginSession>): Promise<HookAnswer> =>
    askHook("pi", { ...where(context), ...told }).then((answer) => shown(context, answer));
  const on = (name: string, handler: (event: Payload, context: Payload) => Promise<unknown>): void =>
    pi.on(name, handler);

  const brief = async (context: Payload, state?: "idle"): Promise<void> => {
    const answer = await hook(context, { moment: "start", ...(state && { state }) });
    if (answer.context) pi.sendMessage({ ...note(answer.context), display: false });
  };

  on("session_start", async (_event, context) => {
    process.env.POSTBOOK_PI_HEADLESS = context.hasUI ? "0" : "1";
    await brief(context, "idle");
    // Without a working Postbook there are no tools, and Pi carries on.
    const server = await connectMcp("pi", context.cwd).catch(() => undefined);
    if (server) {
      stops.push(server.close);
      await offerTools(pi, server).catch(() => {});
    }
    // A turn that was woken any sooner would lack the tools.
    if (context.hasUI) stops.push(startWaker("pi", where(context), wake));
  });
  on("session_compact", (_event, context) => brief(context));
  on("session_shutdown", async ({ reason }, context) => {
    for (const stop of stops) stop();
    stops = [];
    if (reason === "quit") await hook(context, { moment: "end" });
  });

  on("before_agent_start", async (_event, context) => {
    const answer = await hook(context, { moment: "boundary", state: "busy" });
    return answer.context ? { message: note(answer.context) } : undefined;
  });
  // Older versions fire nothing else for a turn that the extension has started.
  on("agent_start", async (_event, context) => {
    await hook(context, { moment: "aside", state: "busy", woken });
    woken = false;
  });

  on("tool_call", async ({ toolName, toolCallId, input }, context) => {
    const isJudged = /^(write|edit|bash)$/.test(toolName);
    const answer = isJudged ? await hook(context, { moment: "aside", ...callOf(toolName, input), input }) : {};
    if (answer.context) warnings.set(toolCallId, answer.context);
    return answer.deny ? { block: true, reason: answer.deny } : undefined;
  });
  on("tool_result", async ({ toolName, toolCallId, input, content }, context) => {
    const answer = await hook(context, {
      moment: "boundary",
      state: "busy",
      ...callOf(toolName, input),
      finished: true,
    });
    const text = [warnings.get(toolCallId), answer.context].filter(Boolean).join("\n");
    warnings.delete(toolCallId);
    return text ? { content: [...content, { type: "text", text }] } : undefined;
  });

  on("turn_end", async ({ message: { stopReason, errorMessage, content } }, context) => {
    if (stopReason === "toolUse") return;
    const state = stopReason === "aborted" ? "interrupted" : stopReason === "error" ? "failed" : "idle";
    // Older versions would end the run while an asynchronous hook was still being asked.
    const answer = askHookNow("pi", {
      ...where(context),
      moment: stopReason === "stop" ? "turn_end" : "aside",
      state,
      last_words: content?.findLast?.(({ type }: Payload) => type === "text")?.text,
      ...(state === "failed" && { error: { message: errorMessage } }),
    });
    const { continue_with } = shown(context, answer);
    if (continue_with) startTurn(continue_with);
  });
}

import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { Dispatcher } from "../../bus/dispatcher.js";
import { SYSTEM_ACTOR } from "../../bus/runtime.js";
import { PostbookError, quoted } from "../../errors.js";
import { mcpCaller } from "../../harnesses/callers.js";
import { unread } from "../../operations/mail/unread.js";
import { leave } from "../../operations/sessions/leave.js";
import { createServer } from "./server.js";
import { TOOL_GROUPS, type ToolEntry, type ToolGroup } from "./tools.js";

function toolsOf(groups: string[]): ToolEntry[] {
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

function warn(error: unknown): void {
  process.stderr.write(`postbook: ${PostbookError.from(error).message}\n`);
}

/** Serves until the client closes its end or signals. An orphaned server would keep its agent looking alive. */
export async function serveStdio(groups: string[] = Object.keys(TOOL_GROUPS)): Promise<void> {
  const caller = mcpCaller();
  let opened: Promise<Dispatcher> | undefined;
  const dispatcher = (): Promise<Dispatcher> => {
    opened ??= Dispatcher.open().catch((error) => {
      opened = undefined;
      throw error;
    });
    return opened;
  };
  const server = createServer({ tools: toolsOf(groups), dispatcher, caller: () => caller });

  const ended = new Promise<void>((resolve) => {
    server.onclose = resolve;
    process.stdin.on("end", resolve);
    process.stdout.on("error", resolve);
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.once(signal, resolve);
  });
  server.onerror = warn;
  // An agent with a fixed name can be written to before its model has called anything.
  if (caller.fixedName)
    await dispatcher()
      .then((bus) => bus.call(unread, {}, caller))
      .catch(warn);
  await server.connect(new StdioServerTransport());

  await ended;
  process.stdin.destroy();
  // Requests that arrived with the end of the input are still answered.
  await new Promise(setImmediate);
  const bus = await opened?.catch(() => undefined);
  await new Promise(setImmediate);
  await bus?.close(() => bus.runtime.apply(leave, caller.session?.key ?? "", { actor: SYSTEM_ACTOR })).catch(warn);
}

import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { RootsListChangedNotificationSchema } from "@modelcontextprotocol/sdk/types.js";
import type { Caller } from "../../bus/caller.js";
import { PostbookError } from "../../errors.js";
import { codeHasRun } from "../../machine/code-has-run.js";
import { isSwitchedOff } from "../../machine/opt-out.js";
import { homePath, leaveDeletedFolder } from "../../machine/paths.js";
import { toolsOf } from "../../operations/tool-groups.js";
import { defaultToolGroups } from "../../settings.js";
import { startingProject } from "./project.js";
import { createServer } from "./server.js";
import { StdioSession } from "./stdio-session.js";

/** A moment after each of these calls, the code that they needed goes into the cache. */
const CALLS_WORTH_KEEPING = [1, 10, 100];
const QUIET_MILLISECONDS = 500;

interface StdioOptions {
  /** Their groups. */
  tools?: string[];
  brief?: boolean;
}

function warn(error: unknown): void {
  process.stderr.write(`postbook: ${PostbookError.from(error).message}\n`);
}

/** Serves until the client closes its end or signals. An orphaned server would keep its agent looking alive. */
export async function serveStdio({ tools = defaultToolGroups(homePath()), brief }: StdioOptions): Promise<void> {
  leaveDeletedFolder();
  const isOff = isSwitchedOff(startingProject().cwd);
  const session = new StdioSession(() => server);
  const server = createServer({
    tools: isOff ? [] : toolsOf(tools),
    isBrief: brief,
    door: () => session.door.open(),
    caller: (stamp): Promise<Caller> => session.caller(stamp),
  });
  const ended = new Promise<void>((resolve) => {
    server.onclose = resolve;
    process.stdin.on("end", resolve);
    process.stdout.on("error", resolve);
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.once(signal, resolve);
  });
  server.onerror = warn;
  server.oninitialized = () => isOff || session.findProject();
  server.setNotificationHandler(RootsListChangedNotificationSchema, () => session.findProject());

  // The client's name says which harness this is, and the session has begun by the time it gets its answer.
  const transport = new StdioServerTransport();
  const send = transport.send.bind(transport);
  let begun: Promise<void> | undefined;
  let calls = 0;
  transport.send = async (message) => {
    if (!isOff && server.getClientVersion()) begun ??= session.begin().catch(warn);
    await begun;
    const result = "result" in message ? message.result : {};
    if ("tools" in result) codeHasRun("start");
    if ("content" in result && CALLS_WORTH_KEEPING.includes(++calls))
      setTimeout(codeHasRun, QUIET_MILLISECONDS, "calls").unref();
    return send(message);
  };
  await server.connect(transport);

  await ended;
  process.stdin.destroy();
  // Requests that arrived with the end of the input are still answered.
  await new Promise(setImmediate);
  await begun;
  await session.end().catch(warn);
}

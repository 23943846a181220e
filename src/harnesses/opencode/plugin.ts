import { randomUUID } from "node:crypto";
import { processWords } from "../../machine/processes.js";
import type { HookAnswer, Payload } from "../harness.js";
import { askHook, isSuperseded, mcpCommand, type PluginSession, startWaker } from "../plugin-bridge.js";
import type { PluginCall, PluginPayload } from "../plugin-dialect.js";

/** A message that has started no turn by now, such as the one that announces a move, never will. */
const TURN_START_MILLISECONDS = 3000;

interface Conversation {
  /** A woken turn must keep these, or a session in Plan mode would go on in Build. */
  mode: { agent: string; model: object };
  /** Those of the plugin's instance that spoke for it last. */
  client: Payload;
  directory: string;
  isBusy: boolean;
  isBriefed: boolean;
  /** How its turn has ended, if it goes no further and that was not well. */
  ending?: Pick<PluginPayload, "state" | "error"> | undefined;
  lastWords?: string | undefined;
  startTimer?: NodeJS.Timeout;
  stopWaker?: () => void;
}

type Hooks = Record<string, (input: Payload, output: Payload) => Promise<void>>;

// OpenCode makes an instance of the plugin for each folder, and a conversation may move from one to another.
const conversations = new Map<string, Conversation>();
const parents = new Map<string, string>();
let latest: string | undefined;
let reported: Promise<unknown> = Promise.resolve();

async function prompt(id: string, text: string, noReply = false): Promise<void> {
  const { mode, client } = conversations.get(id) as Conversation;
  const body = { ...mode, noReply, parts: [{ type: "text", text }] };
  const { error } = await client.session[noReply ? "prompt" : "promptAsync"]({ path: { id }, body });
  if (error) throw new Error(`OpenCode refused the prompt: ${error.name}`);
}

function endingOf({ name, data }: Payload = {}): Conversation["ending"] {
  if (name === "MessageAbortedError") return { state: "interrupted" };
  return { state: "failed", error: { message: data?.message ?? name, is_passing: data?.isRetryable } };
}

/** A plugin runs in a worker, whose own arguments are not the program's. */
function resumedConversation(): string | undefined {
  const words = processWords(process.pid, "cmdline").flatMap((word) => word.split(/(?<=^--session)=/));
  return words.includes("--fork")
    ? undefined
    : words.find((_, index) => /^(-s|--session)$/.test(words[index - 1] ?? ""));
}

function askedIn({ permission, patterns = [] }: Payload): string {
  return [permission, patterns.filter((pattern: string) => pattern !== "*").join(", ")].filter(Boolean).join(": ");
}

function callOf(tool: string, args: Payload = {}): PluginCall {
  if (tool === "bash") return { command: args.command, folder: args.workdir };
  if (tool === "apply_patch") return { patch: args.patchText };
  if (tool === "read" || tool === "write") return { file: args.filePath, use: tool };
  return /^(multi)?edit$/.test(tool) ? { file: args.filePath } : {};
}

/** OpenCode drops a plugin that exports anything but functions. */
export async function Postbook({ client, directory }: Payload): Promise<Hooks> {
  if (isSuperseded("opencode")) return {};
  const headless = process.argv.slice(1).includes("run");
  const warnings = new Map<string, string>();

  const rootOf = (id: string): string => (parents.has(id) ? rootOf(parents.get(id) as string) : id);
  const where = (id: string): PluginSession => ({ session_id: rootOf(id), cwd: directory, pid: process.pid, headless });
  // Events are not awaited, and their reports must not overtake each other.
  const hook = (id: string, told: Omit<PluginPayload, keyof PluginSession>): Promise<HookAnswer> => {
    const answer = reported.then(() => askHook("opencode", { ...where(id), subagent: parents.has(id), ...told }));
    reported = answer;
    answer
      .then(({ for_person: message }) => message && client.tui.showToast({ body: { message, variant: "info" } }))
      .catch(() => {});
    return answer;
  };
  /** The model has answered again, so neither an error nor a refused permission was the turn's end. */
  const goOn = (id: string): unknown => Object.assign(conversations.get(id) ?? {}, { ending: undefined });

  /** To turn from an idle conversation to another is to clear it: the agent comes along. */
  function begin(id: string): string | undefined {
    const left =
      latest !== id && !conversations.has(id) && latest && !conversations.get(latest)?.isBusy ? latest : undefined;
    if (left) {
      conversations.get(left)?.stopWaker?.();
      conversations.delete(left);
    }
    latest = id;
    return left;
  }

  async function onEvent({ type, properties }: Payload): Promise<void> {
    const id = properties?.sessionID;
    const conversation = conversations.get(id);
    if (type === "session.created" && properties.info.parentID) parents.set(id, properties.info.parentID);
    if (
      (type === "question.rejected" || (type === "permission.replied" && properties.reply === "reject")) &&
      conversation
    )
      conversation.ending = { state: "interrupted" };
    if (type === "permission.asked") await hook(id, { moment: "aside", state: "asking", asked: askedIn(properties) });
    if (type === "question.asked")
      await hook(id, { moment: "aside", state: "asking", asked: properties.questions?.[0]?.question });
    if (/^(permission\.replied|question\.(replied|rejected))$/.test(type))
      await hook(id, { moment: "aside", state: "answered" });
    if (type === "session.compacted" && conversation) conversation.isBriefed = false;
    if (conversation && type === "session.status" && properties.status?.type !== "idle") {
      clearTimeout(conversation.startTimer);
      // A compaction is a turn that no message starts.
      const isNews = !conversation.isBusy;
      conversation.isBusy = true;
      if (isNews) await hook(id, { moment: "aside", state: "busy" });
    }
    if (!conversation?.isBusy) return;
    if (type === "session.error") conversation.ending = endingOf(properties.error);
    if (type === "session.idle" && !headless) await endTurn(id, conversation);
  }

  async function endTurn(id: string, conversation: Conversation): Promise<void> {
    const { ending, lastWords } = conversation;
    clearTimeout(conversation.startTimer);
    Object.assign(conversation, { isBusy: false, ending: undefined, lastWords: undefined });
    const { continue_with } = await hook(
      id,
      ending ? { moment: "aside", ...ending } : { moment: "turn_end", state: "idle", last_words: lastWords },
    );
    if (continue_with) await prompt(id, continue_with);
  }

  function expectTurn(id: string, conversation: Conversation): void {
    conversation.startTimer = setTimeout(() => {
      conversation.isBusy = false;
      void hook(id, { moment: "aside", state: "rested" });
    }, TURN_START_MILLISECONDS).unref();
  }

  /** Nothing fires for a resumed conversation before its first prompt, and it may be owed a wake. */
  async function comeBack(id: string): Promise<void> {
    const { data = [] } = await client.session.messages({ path: { id } });
    const last = data.findLast(({ info }: Payload) => info.role === "user")?.info;
    if (!last || latest) return;
    latest = id;
    const mode = { agent: last.agent, model: last.model };
    const conversation: Conversation = { mode, client, directory, isBusy: false, isBriefed: false };
    conversations.set(id, conversation);
    await hook(id, { moment: "aside", state: "idle" });
    conversation.stopWaker ??= startWaker("opencode", where(id), (notice) => prompt(id, notice));
  }

  // OpenCode answers no call until its plugins have loaded, so this is not awaited.
  const resumed = headless || latest ? undefined : resumedConversation();
  if (resumed) comeBack(resumed).catch(() => {});

  return {
    config: async (config) => {
      config.mcp = { ...config.mcp, postbook: { type: "local", command: mcpCommand(), ...config.mcp?.postbook } };
    },
    event: ({ event }) => onEvent(event).catch(() => {}),

    "chat.message": async ({ sessionID: id }, { message, parts }) => {
      if (parents.has(id)) return;
      const succeeds = begin(id);
      const known = conversations.get(id);
      const wasBusy = known?.isBusy;
      const conversation = Object.assign(known ?? {}, {
        mode: { agent: message.agent, model: message.model },
        client,
        directory,
        isBusy: true,
        ending: undefined,
      }) as Conversation;
      conversations.set(id, conversation);
      const { context } = await hook(id, {
        moment: conversation.isBriefed ? "boundary" : "start",
        state: "busy",
        succeeds,
        woken: parts.some(({ text }: Payload) => text?.startsWith("Postbook: ")),
      });
      conversation.isBriefed = true;
      if (!headless && !wasBusy) expectTurn(id, conversation);
      if (!headless) conversation.stopWaker ??= startWaker("opencode", where(id), (notice) => prompt(id, notice));
      if (context)
        parts.push({
          id: `prt_${randomUUID()}`,
          sessionID: id,
          messageID: message.id,
          type: "text",
          text: context,
          synthetic: true,
        });
    },

    "tool.execute.before": async ({ tool, sessionID: id, callID }, { args }) => {
      goOn(id);
      if (tool.startsWith("postbook_")) args._session = rootOf(id);
      if (!/^(write|edit|multiedit|apply_patch|bash)$/.test(tool)) return;
      const { deny, context } = await hook(id, { moment: "aside", ...callOf(tool, args), input: args });
      if (deny) throw new Error(deny);
      if (context) warnings.set(callID, context);
    },

    "tool.execute.after": async ({ tool, args, sessionID: id, callID }, result) => {
      const { context } = await hook(id, { moment: "boundary", state: "busy", ...callOf(tool, args), finished: true });
      const text = [warnings.get(callID), context].filter(Boolean).join("\n");
      warnings.delete(callID);
      if (!text || !result) return;
      if (Array.isArray(result.content)) result.content.push({ type: "text", text });
      else result.output += `\n\n${text}`;
    },

    // `opencode run` exits before it answers a prompt that is sent once it is idle.
    "experimental.text.complete": async ({ sessionID: id }, { text }) => {
      goOn(id);
      Object.assign(conversations.get(id) ?? {}, { lastWords: text });
      const { continue_with } = headless ? await hook(id, { moment: "turn_end" }) : {};
      if (continue_with) await prompt(id, continue_with, true).catch(() => {});
    },

    "shell.env": async ({ sessionID: id }, { env }) => {
      if (id) env.POSTBOOK_OPENCODE_SESSION = rootOf(id);
    },

    dispose: async () => {
      const own = [...conversations].filter(([, conversation]) => conversation.directory === directory);
      for (const [id, { stopWaker }] of own) {
        stopWaker?.();
        conversations.delete(id);
      }
      await Promise.all(own.map(([id]) => hook(id, { moment: "end" })));
    },
  };
}

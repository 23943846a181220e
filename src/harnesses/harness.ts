import type { CallerSession } from "../bus/caller.js";
import type { HarnessName, WakePath } from "../events/catalog.js";
import { LIMITS } from "../limits.js";
import { type LocalProcess, processKey } from "../machine/processes.js";
import type { ToolCall } from "../operations/changes/tool-call.js";
import type { Moment } from "../operations/wake/check-in.js";
import { excerpt } from "../phrases.js";
import type { Report, TurnError } from "../store/activity.js";

/** What one of Postbook's processes can see of the harness that started it. */
export interface Sighting {
  surface: "mcp" | "hook" | "shell";
  /** The harness's own process, as far as ancestry shows it. */
  process: LocalProcess | undefined;
  /** From a shell, the processes in between, nearest first. */
  between?: LocalProcess[];
  /** The session id in the hook's payload or the tool call. */
  id?: string | undefined;
}

export type HarnessSession = Omit<CallerSession, "harness">;

// biome-ignore lint/suspicious/noExplicitAny: it is another program's JSON, and a hook catches whatever goes wrong.
export type Payload = Record<string, any>;

export interface HookAnswer {
  context?: string | undefined;
  deny?: string | undefined;
  continue_with?: string | undefined;
  /** A line that the model must not see. A harness that cannot keep it from the model leaves it out. */
  for_person?: string | undefined;
}

/** A hook's payload, in Postbook's words. */
export interface HookEvent {
  moment: Moment | "end";
  state?: Report["state"];
  error?: TurnError | undefined;
  /** With the state `asking`, what the permission is for. */
  asked?: string | undefined;
  /** At a turn's end: what the model said last, or how to find that on the harness's own machine. */
  lastWords?: unknown;
  findLastWords?: (() => Promise<unknown>) | undefined;
  /** At a turn's end, whether it leaves a task running whose end starts another turn. */
  hasBackground?: boolean;
  /** The prompt is a notice of Postbook's. */
  isWoken?: boolean | undefined;
  id: string | undefined;
  cwd: string | undefined;
  /** The folder is one command's, and not the session's. */
  isVisit?: boolean;
  /** The harness ignores what this hook prints, so it has to wait for the next. */
  isMute?: boolean;
  transcript?: string | undefined;
  /** Looks on the harness's own machine for an error that the payload leaves out. */
  findError?(): TurnError | undefined;
  isSubagent?: boolean;
  /** The call that is about to run, if it bears on files. */
  starting?: ToolCall | undefined;
  /** At a tool's end, those among the calls that have ended which bear on files. */
  finished?: ToolCall[] | undefined;
  /** No other call of the model's is still running. */
  isRoundOver?: boolean;
  /** The harness has dropped the warning before this call, so its files are judged again. */
  warnsLate?: boolean;
  /** What the payload says about its session, and ancestry does not show. */
  known?: Pick<CallerSession, "succeeds" | "isHeadless" | "isResumed"> & {
    pid?: number | undefined;
    plugin?: string | undefined;
  };
  /** What to print for the harness. */
  reply(answer: HookAnswer): object | undefined;
}

/** The part of an event that a harness's own name for it decides. */
export type Meaning = Omit<HookEvent, "id" | "cwd" | "transcript" | "isSubagent" | "known" | "reply">;

/** How to recognise one coding agent product, and how its hooks speak. Its set-up is apart, since hooks never load that. */
export interface Harness {
  name: HarnessName;
  /** The `clientInfo.name` that it gives an MCP server. */
  client: RegExp;
  /** Variables that it sets for the agent's shell. The first that is present counts. */
  markers: string[];
  /** Its sandbox hides the processes that would show it to be the nearest harness, so it wins a tie. */
  hidesAncestors?: boolean;
  describe(sighting: Sighting): HarnessSession;
  /** The session that a tool call's `_meta` names. */
  readStamp?(meta: Record<string, unknown>): string | undefined;
  /** One MCP server may serve several of its sessions, so none is known before a call. */
  isIdentifiedPerCall?: boolean;
  /** Its hooks wait for the first prompt, so its MCP server joins for it, this long after starting. */
  joinsAfterMilliseconds?: number;
  /** No waker can live in its MCP server or a plugin, so its hooks start one of this path. */
  wakerProcess?: WakePath;
  /** For waking by keystrokes: finds what its input box holds. A dialog, an overlay or a draft of several lines does not match. */
  inputBox?: RegExp;
  /** Fields that it adds to every tool's schema, and passes on to the server. */
  addedFields?: string[];
  /** Undefined for an event that is none of Postbook's business. An `output` is printed without opening the store. */
  readHook?(payload: Payload, argument: string | undefined): HookEvent | { output: object } | undefined;
}

/** For a harness whose process is the session, and outlasts a cleared conversation. */
export function keyedByProcess(name: string, { process, between = [], id }: Sighting): HarnessSession {
  const keyOf = (each: LocalProcess): string => `${name}:${processKey(each)}`;
  const key = process ? keyOf(process) : `${name}:${id}`;
  return { key, process, conversation: id, candidateKeys: [...between.map(keyOf), key] };
}

/** For a harness that may run several sessions in one process. */
export function keyedById(name: string, sighting: Sighting): HarnessSession {
  const { id, process } = sighting;
  return id ? { key: `${name}:${id}`, process, conversation: id } : keyedByProcess(name, sighting);
}

export function isText(value: unknown): value is string {
  return typeof value === "string";
}

/** A payload's text, cut short. Undefined if it is anything else, or blank. */
export function excerptOf(text: unknown): string | undefined {
  return (isText(text) && excerpt(text, LIMITS.excerptCharacters)) || undefined;
}

/** What a permission prompt is about: the tool, and the command, file or address that it was called with. */
export function askedAbout(tool: unknown, input: Payload | undefined): string | undefined {
  const detail = [input?.command, input?.file_path, input?.url, input?.questions?.[0]?.question].find(isText);
  return excerptOf([tool, detail].filter(isText).join(": "));
}

/** Several harnesses show this field to the person, and keep it from the model. */
export function withSystemMessage(output: object | undefined, { for_person }: HookAnswer): object | undefined {
  return for_person ? { ...output, systemMessage: for_person } : output;
}

export function isNotice(prompt: unknown): boolean {
  return isText(prompt) && prompt.includes("Postbook: ");
}

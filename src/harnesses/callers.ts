import { isatty } from "node:tty";
import type { Caller } from "../bus/caller.js";
import { checkoutAbove, throughLinks } from "../machine/paths.js";
import {
  ancestors,
  localProcess,
  type ProcessInfo,
  processInfo,
  processKey,
  processWords,
  programOf,
  thisProcess,
} from "../machine/processes.js";
import type { Report } from "../store/activity.js";
import { KNOWN_HARNESSES } from "./catalog.js";
import type { Harness, HookEvent, Sighting } from "./harness.js";
import { terminalSession } from "./terminal.js";

function fixedName(): string | undefined {
  return process.env.POSTBOOK_AGENT?.trim() || undefined;
}

/** The variable only says that it is worth looking. What proves a launch is descent from its process. */
function lineage(): Caller["lineage"] {
  return process.env.POSTBOOK_LAUNCH ? [...ancestors()].map(localProcess) : undefined;
}

function under(harness: Harness, sighting: Sighting): Pick<Caller, "fixedName" | "session"> {
  const session = { harness: harness.name, ...harness.describe(sighting) };
  return { fixedName: session.isShared ? undefined : fixedName(), session };
}

/**
 * Variables are inherited, so a harness that was started by another has the markers of both. Each
 * harness is the first ancestor that was not itself started with its marker, and the nearest wins.
 */
function nearestHarness(): { harness: Harness; sighting: Sighting } | undefined {
  const marked = KNOWN_HARNESSES.flatMap((harness) => {
    const name = harness.markers.find((marker) => process.env[marker]);
    return name ? [{ harness, variable: `${name}=${process.env[name]}` }] : [];
  }).sort((left, right) => Number(!left.harness.hidesAncestors) - Number(!right.harness.hidesAncestors));
  if (!marked[0]) return undefined;
  const between: Sighting["between"] = [];
  for (const info of ancestors()) {
    const variables = processWords(info.pid, "environ");
    // Where the system hides those, only its name can show that a process is a harness.
    const program = variables.length === 0 && programOf(info.pid);
    const source = marked.find(({ harness, variable }) =>
      program === false ? !variables.includes(variable) : harness.name.split("-")[0] === program,
    );
    if (source)
      return { harness: source.harness, sighting: { surface: "shell", process: localProcess(info), between } };
    between.push(localProcess(info));
  }
  return { harness: marked[0].harness, sighting: { surface: "shell", process: undefined, between } };
}

export function cliCaller(): Caller {
  const nearest = nearestHarness();
  return {
    surface: "cli",
    ...(nearest ? under(nearest.harness, nearest.sighting) : { fixedName: fixedName(), session: terminalSession() }),
    cwd: process.cwd(),
    lineage: lineage(),
    // Two of the three streams may be piped while a person types.
    isInteractive: () => [0, 1, 2].some((descriptor) => isatty(descriptor)),
  };
}

/** What one tool call says about its session. */
export interface CallStamp {
  id?: string;
  harness?: Harness;
}

/** A harness may stamp each call's `_meta`, and Postbook's plugins add `_session` to the arguments. */
export function stampOf(meta: Record<string, unknown> | undefined, session: unknown): CallStamp {
  const harness = meta && KNOWN_HARNESSES.find(({ readStamp }) => readStamp?.(meta));
  if (harness) return { harness, id: harness.readStamp?.(meta) };
  return typeof session === "string" ? { id: session } : {};
}

/** Finds the harness above an MCP server once, and describes the caller of each of its calls. */
export function mcpCallers(clientName: string): (stamp: CallStamp) => Caller {
  const named = KNOWN_HARNESSES.find(({ client }) => client.test(clientName));
  const marked = named ? undefined : nearestHarness();
  const parent = processInfo(process.ppid);
  const known = new Map<string | undefined, Caller>();
  const describe = ({ id, harness = named ?? marked?.harness }: CallStamp): Caller => {
    const common = { surface: "mcp", cwd: process.cwd(), lineage: lineage() } as const;
    const seen = marked && marked.harness === harness ? marked.sighting : { process: parent && localProcess(parent) };
    if (harness) return { ...common, ...under(harness, { ...seen, surface: "mcp", id }) };
    // An MCP server under no known harness is a session of its own.
    const own = thisProcess();
    return {
      ...common,
      fixedName: fixedName(),
      session: { harness: "mcp", key: `mcp:${processKey(own)}`, process: own },
    };
  };
  return (stamp) => {
    if (!known.has(stamp.id)) known.set(stamp.id, describe(stamp));
    return known.get(stamp.id) as Caller;
  };
}

/** The shells that only run the hook's command end with it, so none of them is the harness. */
function hookParent(): ProcessInfo | undefined {
  for (const info of ancestors()) {
    if (!/(?<!\S)(?=\S*postbook)\S+ hook /.test(processWords(info.pid, "cmdline").join(" "))) return info;
  }
  return undefined;
}

/** A subagent cannot tell whether its parent is at work. */
export function reportOf(event: Pick<HookEvent, "state" | "error" | "asked" | "hasBackground" | "isSubagent">): Report {
  const { state, error, asked, hasBackground, isSubagent } = event;
  if (isSubagent) return { state: state === "asking" ? state : "answered", error, asked };
  return { state, error, asked, ...(hasBackground !== undefined && { has_background: hasBackground || null }) };
}

export function hookCaller(harness: Harness, event: Omit<HookEvent, "reply" | "moment">): Caller {
  const { id, cwd = process.cwd(), transcript, isSubagent, isVisit, known = {} } = event;
  const { pid, succeeds, isHeadless, isResumed, plugin } = known;
  const parent = pid ? processInfo(pid) : hookParent();
  const { session, fixedName } = under(harness, {
    surface: "hook",
    process: parent && localProcess(parent),
    id,
  });
  const [socket, pane] = [process.env.TMUX?.split(",")[0], process.env.TMUX_PANE];
  return {
    surface: "hook",
    lineage: lineage(),
    fixedName,
    session: session && {
      ...session,
      isHeadless: isHeadless ?? session.isHeadless,
      succeeds: succeeds ?? session.succeeds,
      isResumed,
    },
    cwd,
    checkout: isSubagent || isVisit ? undefined : checkoutAbove(throughLinks(cwd)),
    activity: {
      ...reportOf(event),
      is_typable: !!harness.inputBox,
      ...(transcript && !isSubagent && { transcript }),
      ...(plugin && { plugin }),
      ...(socket && pane && !session?.isShared && { pane: { socket, id: pane } }),
    },
  };
}

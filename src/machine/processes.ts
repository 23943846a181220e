import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { basename } from "node:path";
import { errorCode } from "../errors.js";

export type LocalProcess = Omit<ProcessIdentity, "machine">;

export interface ProcessInfo {
  pid: number;
  parent: number;
  started: string;
  /** The controlling terminal, if it has one. */
  terminal: string | undefined;
}

interface ProcessTable {
  /** It gives words split at every space, so one argument may look like several. */
  splitsWords: boolean;
  /** Within one boot and one pid namespace, a pid and a start time name one process. */
  pidSpace(): Pick<ProcessIdentity, "boot" | "namespace">;
  /** Undefined if the process is gone. Throws if that cannot be told. */
  info(pid: number): ProcessInfo | undefined;
  /** Its arguments, or the variables that it was started with. */
  words(pid: number, kind: "cmdline" | "environ"): string[];
  /** Each process whose variables can be seen, with those. */
  environments(): [number, string[]][];
  /** Each process whose soft limit on resident memory can be seen, with that in bytes. */
  residentLimits(): [number, number][];
}

function pidsInProc(): number[] {
  return readdirSync("/proc").map(Number).filter(Number.isInteger);
}

/** NaN if it has none, is gone or is hidden. */
function residentLimitOf(pid: number): number {
  try {
    return Number(/^Max resident set +(\d+)/m.exec(readFileSync(`/proc/${pid}/limits`, "utf8"))?.[1]);
  } catch {
    return Number.NaN;
  }
}

const PROC_TABLE: ProcessTable = {
  splitsWords: false,
  environments: () => pidsInProc().map((pid) => [pid, processWords(pid, "environ")]),
  residentLimits: () => pidsInProc().map((pid) => [pid, residentLimitOf(pid)]),
  words: (pid, kind) => readFileSync(`/proc/${pid}/${kind}`, "utf8").split("\0"),
  pidSpace: () => ({
    boot: readFileSync("/proc/sys/kernel/random/boot_id", "utf8").slice(0, 8),
    namespace: readlinkSync("/proc/self/ns/pid").replace(/\D/g, ""),
  }),
  info(pid) {
    let stat: string;
    try {
      stat = readFileSync(`/proc/${pid}/stat`, "utf8");
    } catch (error) {
      if (errorCode(error) === "ENOENT" || errorCode(error) === "ESRCH") return undefined;
      throw error;
    }
    // The command's name comes first, in parentheses, and may hold anything.
    const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    const [state, parent, , , terminal] = fields;
    if (state === "Z" || state === "X") return undefined;
    return {
      pid,
      parent: Number(parent),
      started: fields[19] ?? "",
      terminal: terminal === "0" ? undefined : terminal,
    };
  },
};

/** Throws if `ps` is refused, as it is in a sandbox on macOS. For a process that is gone it prints nothing. */
function ps(pid: number | undefined, ...options: string[]): string {
  const env = { LC_ALL: "C", TZ: "UTC" };
  const { stdout, stderr, status, error } = spawnSync("/bin/ps", [...options, ...(pid ? ["-p", String(pid)] : [])], {
    maxBuffer: Number.POSITIVE_INFINITY,
    encoding: "utf8",
    env,
  });
  if (error || (status !== 0 && (status !== 1 || stderr))) throw error ?? new Error(`ps failed: ${stderr}`);
  return stdout.trim();
}

/** For systems without /proc, such as macOS. Its start times are dates, so they need no boot id. */
export const PS_TABLE: ProcessTable = {
  splitsWords: true,
  environments: () =>
    ps(undefined, "axeww", "-o", "pid=,args=")
      .split("\n")
      .map((line) => line.trim().split(/\s+/))
      .map(([pid, ...words]) => [Number(pid), words]),
  residentLimits: () => [],
  pidSpace: () => ({ boot: "", namespace: "" }),
  words(pid, kind) {
    const command = ps(pid, "ww", "-o", "args=");
    return (kind === "cmdline" ? command : ps(pid, "eww", "-o", "args=").slice(command.length)).split(/\s+/);
  },
  info(pid) {
    const [state, parent, terminal, ...started] = ps(pid, "-o", "stat=,ppid=,tty=,lstart=").split(/\s+/);
    if (!state || state.startsWith("Z")) return undefined;
    return {
      pid,
      parent: Number(parent),
      started: started.join(" "),
      terminal: terminal?.startsWith("?") ? undefined : terminal,
    };
  },
};

const table = process.platform === "linux" && existsSync("/proc/self/stat") ? PROC_TABLE : PS_TABLE;
export const SPLITS_WORDS = table.splitsWords;
let knownPidSpace: ReturnType<ProcessTable["pidSpace"]> | undefined;

function pidSpace(): ReturnType<ProcessTable["pidSpace"]> {
  knownPidSpace ??= table.pidSpace();
  return knownPidSpace;
}

/** Undefined for a process that is gone, or that the system does not let us look at. */
export function processInfo(pid: number): ProcessInfo | undefined {
  try {
    return table.info(pid);
  } catch {
    return undefined;
  }
}

/** Empty for a process that is gone or is someone else's, and for the variables of macOS's own programs. */
export function processWords(pid: number, kind: "cmdline" | "environ"): string[] {
  try {
    return table.words(pid, kind).filter(Boolean);
  } catch {
    return [];
  }
}

export function programOf(pid: number): string {
  return basename(processWords(pid, "cmdline")[0] ?? "");
}

/** The processes that were started with one of these `NAME=value`. */
export function pidsWithVariable(entries: Set<string>): number[] {
  return table.environments().flatMap(([pid, words]) => (words.some((word) => entries.has(word)) ? pid : []));
}

/** The processes whose limit on resident memory is one of these. Only Linux shows it, and even for one that has ended. */
export function pidsWithResidentLimit(bytes: Set<number>): number[] {
  return table.residentLimits().flatMap(([pid, limit]) => (bytes.has(limit) && processInfo(pid) ? pid : []));
}

/** This process's parent, its parent's parent, and so on. */
export function* ancestors(first: number = process.ppid): Generator<ProcessInfo> {
  for (let info = processInfo(first); info; info = info.parent > 0 ? processInfo(info.parent) : undefined) {
    yield info;
  }
}

export function localProcess({ pid, started }: ProcessInfo): LocalProcess {
  return { ...pidSpace(), pid, started };
}

let own: LocalProcess | undefined;

/** Its start time is empty where no look is allowed. */
export function thisProcess(): LocalProcess {
  own ??= { ...pidSpace(), pid: process.pid, started: processInfo(process.pid)?.started ?? "" };
  return own;
}

/** A text that no other process has, now or later. */
export function processKey({ boot, namespace, pid, started }: LocalProcess): string {
  return [boot, namespace, pid, started].join(":");
}

/** Only a process that is proved gone is dead. */
export function livenessOf(identity: ProcessIdentity | null, machine: string): Liveness {
  if (identity?.machine !== machine) return "unknown";
  try {
    if (identity.boot !== pidSpace().boot) return identity.boot && pidSpace().boot ? "dead" : "unknown";
    if (identity.namespace !== pidSpace().namespace) return "unknown";
    const info = table.info(identity.pid);
    if (info && !identity.started) return "unknown";
    return info?.started === identity.started ? "alive" : "dead";
  } catch {
    return "unknown";
  }
}

/** Within it, a pid or a socket's path means the same to every process. */
export function pidSpaceKey(): string {
  return `${pidSpace().boot}:${pidSpace().namespace}`;
}

/** Enough to tell a process from a later one with the same pid, and from one that we cannot see. */
export interface ProcessIdentity {
  machine: string;
  boot: string;
  namespace: string;
  pid: number;
  started: string;
}

export type Liveness = "alive" | "dead" | "unknown";

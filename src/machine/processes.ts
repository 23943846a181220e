import { spawnSync } from "node:child_process";
import { readFileSync, readlinkSync } from "node:fs";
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
  /** Within one boot and one pid namespace, a pid and a start time name one process. */
  pidSpace(): Pick<ProcessIdentity, "boot" | "namespace">;
  /** Undefined if the process is gone. Throws if that cannot be told. */
  info(pid: number): ProcessInfo | undefined;
  /** Its arguments, or the variables that it was started with. */
  words(pid: number, kind: "cmdline" | "environ"): string[];
}

const PROC_TABLE: ProcessTable = {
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

/** For systems without /proc, such as macOS. Its start times are dates, so they need no boot id. */
export const PS_TABLE: ProcessTable = {
  pidSpace: () => ({ boot: "", namespace: "" }),
  words: (pid, kind) =>
    spawnSync("/bin/ps", [kind === "environ" ? "eww" : "ww", "-o", "args=", "-p", String(pid)], {
      encoding: "utf8",
    }).stdout.split(/\s+/),
  info(pid) {
    const { stdout, error } = spawnSync("/bin/ps", ["-o", "stat=,ppid=,tty=,lstart=", "-p", String(pid)], {
      encoding: "utf8",
      env: { LC_ALL: "C", TZ: "UTC" },
    });
    if (error) throw error;
    const [state, parent, terminal, ...started] = stdout.trim().split(/\s+/);
    if (!state || state.startsWith("Z")) return undefined;
    return {
      pid,
      parent: Number(parent),
      started: started.join(" "),
      terminal: terminal?.startsWith("?") ? undefined : terminal,
    };
  },
};

const table = process.platform === "linux" ? PROC_TABLE : PS_TABLE;
let knownPidSpace: ReturnType<ProcessTable["pidSpace"]> | undefined;

function pidSpace(): ReturnType<ProcessTable["pidSpace"]> {
  knownPidSpace ??= table.pidSpace();
  return knownPidSpace;
}

export function processInfo(pid: number): ProcessInfo | undefined {
  return table.info(pid);
}

/** Empty for a process that is gone or belongs to someone else. */
export function processWords(pid: number, kind: "cmdline" | "environ"): string[] {
  try {
    return table.words(pid, kind);
  } catch {
    return [];
  }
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

export function thisProcess(): LocalProcess {
  return localProcess(processInfo(process.pid) as ProcessInfo);
}

/** A text that no other process has, now or later. */
export function processKey({ boot, namespace, pid, started }: LocalProcess): string {
  return [boot, namespace, pid, started].join(":");
}

/** Only a process that is proved gone is dead. */
export function livenessOf(identity: ProcessIdentity | null, machine: string): Liveness {
  if (identity?.machine !== machine) return "unknown";
  try {
    if (identity.boot !== pidSpace().boot) return "dead";
    if (identity.namespace !== pidSpace().namespace) return "unknown";
    return processInfo(identity.pid)?.started === identity.started ? "alive" : "dead";
  } catch {
    return "unknown";
  }
}

/** Within it, a pid or a socket's path means the same to every process. */
export function pidSpaceKey(): string {
  return `${pidSpace().boot}:${pidSpace().namespace}`;
}

/** Whether a program was started with one of these arguments. */
export function hasArgument(process: Pick<LocalProcess, "pid"> | undefined, pattern: RegExp): boolean {
  return (
    process !== undefined &&
    processWords(process.pid, "cmdline")
      .slice(1)
      .some((word) => pattern.test(word))
  );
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

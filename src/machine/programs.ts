import { execFile, spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";

const TIMEOUT_MILLISECONDS = 15_000;

/** Runs another program and gives its output. A failure says what the program said, and not its arguments. */
export function runProgram(command: string, args: string[], cwd?: string): Promise<string> {
  return new Promise((resolve, reject) => {
    execFile(command, args, { timeout: TIMEOUT_MILLISECONDS, cwd }, (error, stdout, stderr) =>
      error
        ? reject(new Error(`${command} failed: ${stderr.trim().split("\n").at(-1) || error.code || error.signal}`))
        : resolve(stdout),
    ).stdin?.end();
  });
}

export function isOnPath(command: string): boolean {
  return (process.env.PATH ?? "").split(delimiter).some((folder) => existsSync(join(folder, command)));
}

/** Resolves when a server is told to end. Call it before starting one, so that an early signal does not kill it half-way. */
export function stopSignal(): Promise<unknown> {
  return new Promise((resolve) => {
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, resolve);
  });
}

/** Postbook's own command. The build puts it beside every bundle. */
export function ownProgram(): string {
  return join(dirname(import.meta.filename), "postbook.cjs");
}

/** Runs `postbook` with these arguments until it ends well. It is always started again if it was killed, and gives up on five errors in a row. */
export function keepRunning(args: string[], home: string): void {
  const restarting =
    'errors=0; until "$@"; do errors=$(($? > 128 ? 0 : errors + 1)); [ $errors -lt 5 ] || break; sleep 1; done';
  spawn("/bin/sh", ["-c", restarting, `postbook-${args[0]}`, process.execPath, ownProgram(), ...args], {
    cwd: "/",
    env: { ...process.env, POSTBOOK_HOME: home },
    detached: true,
    stdio: "ignore",
  }).unref();
}

/** Runs `postbook` with these arguments, and leaves it to itself. Gives its pid. */
export function runDetached(args: string[], home: string): number | undefined {
  const options = { cwd: "/", env: { ...process.env, POSTBOOK_HOME: home }, detached: true, stdio: "ignore" } as const;
  const child = spawn(process.execPath, [ownProgram(), ...args], options).on("error", () => {});
  child.unref();
  return child.pid;
}

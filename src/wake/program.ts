import { execFile } from "node:child_process";

const TIMEOUT_MILLISECONDS = 15_000;

/** Runs another program and gives its output. A failure says what the program said, and not its arguments. */
export function runProgram(command: string, args: string[]): Promise<string> {
  return new Promise((resolve, reject) => {
    execFile(command, args, { timeout: TIMEOUT_MILLISECONDS }, (error, stdout, stderr) =>
      error
        ? reject(new Error(`${command} failed: ${stderr.trim().split("\n").at(-1) || error.code || error.signal}`))
        : resolve(stdout),
    ).stdin?.end();
  });
}

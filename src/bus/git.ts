import { execFile } from "node:child_process";

/** What git prints, less the last line break. Undefined if it fails, or is not installed. */
export function git(cwd: string, ...args: string[]): Promise<string | undefined> {
  return new Promise((resolve) => {
    execFile("git", ["-C", cwd, ...args], { maxBuffer: Number.POSITIVE_INFINITY }, (error, stdout) =>
      resolve(error ? undefined : stdout.replace(/\n$/, "")),
    );
  });
}

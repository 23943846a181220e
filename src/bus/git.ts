/** What git prints, less the last line break. Undefined if it fails, or is not installed. */
export async function git(cwd: string, ...args: string[]): Promise<string | undefined> {
  // Loaded here because most commands never ask git anything.
  const { execFile } = process.getBuiltinModule("node:child_process");
  return new Promise((resolve) => {
    execFile("git", ["-C", cwd, ...args], { maxBuffer: Number.POSITIVE_INFINITY }, (error, stdout) =>
      resolve(error ? undefined : stdout.replace(/\n$/, "")),
    );
  });
}

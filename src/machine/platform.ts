import { PostbookError } from "../errors.js";

/** Hooks, sockets and the launcher are all Unix's, so nothing would work for long. */
export function unsupportedPlatform(): PostbookError | undefined {
  if (process.platform !== "win32") return undefined;
  const hint = "Install it and your agents inside WSL: https://learn.microsoft.com/windows/wsl/install";
  return new PostbookError("forbidden", "Postbook does not run on Windows.", hint);
}

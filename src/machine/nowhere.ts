import type { Place } from "./place.js";

/** Where a caller stands who has come over HTTP and has no worktree. The server's own folder is none of its business. */
export const NOWHERE: Place = {
  cwd: "/remote",
  worktree: "/remote",
  branch: null,
  head: null,
  repositoryName: "remote",
  aliases: ["folder:remote"],
};

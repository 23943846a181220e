import { existsSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { isAbsolute } from "node:path";
import { fileURLToPath } from "node:url";
import type { Server } from "@modelcontextprotocol/sdk/server/index.js";
import type { Caller } from "../../bus/caller.js";
import { recordFault } from "../../machine/faults.js";
import { isWithin } from "../../machine/paths.js";

const ROOTS_MILLISECONDS = 3000;

export type Project = { cwd: string; project: Caller["project"] };

function existingFolder(path: string | undefined): string | undefined {
  return path && isAbsolute(path) && existsSync(`${path}/`) ? realpathSync(path) : undefined;
}

/** Some clients start every server in the home folder or in `/`. One may also leave its placeholder in the variable. */
export function startingProject(): Project {
  const [named, cwd] = [existingFolder(process.env.POSTBOOK_PROJECT?.replace(/^~(?=\/|$)/, homedir)), process.cwd()];
  if (named) return { cwd: named, project: "named" };
  return { cwd, project: cwd === "/" || cwd === existingFolder(homedir()) ? "unknown" : undefined };
}

/** Where the client says that its project is. Among several roots, a relative path could be in any. */
export async function projectOf(server: Server): Promise<Project> {
  const started = startingProject();
  if (!server.getClientCapabilities()?.roots) return started;
  const { roots } = await server.listRoots(undefined, { timeout: ROOTS_MILLISECONDS }).catch((error) => {
    recordFault("mcp roots", error);
    return { roots: [] };
  });
  const folders = roots.flatMap(({ uri }) => existingFolder(fileURLToPath(uri)) ?? []);
  const [first, ...others] = folders;
  if (!first) return started;
  if (started.project !== "unknown" && folders.some((root) => isWithin(started.cwd, root)))
    return { ...started, project: "named" };
  return { cwd: first, project: others.length > 0 ? "unknown" : "named" };
}

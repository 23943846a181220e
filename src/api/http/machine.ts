import { existsSync } from "node:fs";
import { diagnose } from "../../doctor/doctor.js";
import { PostbookError } from "../../errors.js";
import { ENGINES, HARNESSES } from "../../events/catalog.js";
import { ENGINE_CATALOG, requireHarness } from "../../harnesses/catalog.js";
import { setUp, withEarlierOptions } from "../../harnesses/setup/install.js";
import { writeLauncher } from "../../harnesses/setup/launcher.js";
import type { Intent } from "../../harnesses/setup/plan.js";
import { harnessStates, previewOf } from "../../harnesses/setup/preview.js";
import { isOnPath } from "../../machine/programs.js";
import { listAgents } from "../../operations/agents/list-agents.js";
import { FLAG, TEXT } from "../../operations/input/fields.js";
import { listRecordings } from "../../swarm/recordings.js";
import type { Results } from "./results.js";
import { type Exchange, inputOf, type Route } from "./route.js";

function changeSetUp(intent: Intent, { request, door }: Exchange): object {
  const home = door.home.path;
  const { harness, dry_run = false } = inputOf(request);
  if (typeof dry_run !== "boolean")
    throw new PostbookError("invalid_input", "dry_run must be true or false.", "Nothing was changed.");
  const target = withEarlierOptions({ harness: requireHarness(String(harness)).name }, home);
  if (intent === "add" && !dry_run) writeLauncher(home);
  return previewOf(setUp(target, intent, home, dry_run ? "plan" : "write"));
}

async function listEngines({ door, principal }: Exchange): Promise<Results["engines"]> {
  const { agents } = await door.call(
    listAgents,
    { all: true },
    { surface: "http", proven: principal.actor },
    { isLookOnly: true },
  );
  return {
    engines: ENGINES.map((name) => ({ name, present: isOnPath(ENGINE_CATALOG[name].command) })),
    folders: [...new Set(agents.flatMap(({ worktree }) => worktree ?? []))].filter(existsSync).sort(),
  };
}

function sendRecording({ request, response, door }: Exchange): undefined {
  const recording = listRecordings(door.home.path).find(({ id }) => id === request.params.id);
  if (!recording) throw new PostbookError("not_found", "There is no such recording.", "GET /recordings lists them.");
  response.type("application/x-asciicast").sendFile(recording.path, { dotfiles: "allow" });
}

function local(
  method: Route["method"],
  path: string,
  summary: string,
  result: Route["result"],
  handle: Route["handle"],
): Route {
  return { method, path, roles: ["director"], isLocalOnly: true, summary, result, handle };
}

function setUpRoute(path: string, summary: string, intent: Intent): Route {
  const input = { properties: { harness: { ...TEXT, enum: HARNESSES }, dry_run: FLAG }, required: ["harness"] };
  return { ...local("post", path, summary, "preview", (exchange) => changeSetUp(intent, exchange)), input };
}

/** What is about the server's own machine, and not about the log. */
export const MACHINE_ROUTES: Route[] = [
  local(
    "get",
    "/harnesses",
    "Each harness's set-up, with snippets.",
    "harnesses",
    ({ door }): Results["harnesses"] => ({
      harnesses: harnessStates(door.home.path),
    }),
  ),
  setUpRoute("/harnesses/install", "Set up {harness}, or with dry_run preview that.", "add"),
  setUpRoute("/harnesses/uninstall", "Undo it, or with dry_run preview that.", "remove"),
  local("get", "/doctor", "Every check, with its remedy.", "diagnosis", diagnose),
  local("get", "/engines", "The engines, whether each is installed, and known folders.", "engines", listEngines),
  local("get", "/recordings", "The terminals' recordings.", "recordings", ({ door }): Results["recordings"] => ({
    recordings: listRecordings(door.home.path),
  })),
  local("get", "/recordings/:id", "One, as asciicast v2.", ["application/x-asciicast"], sendRecording),
];

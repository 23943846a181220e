import type { DirectionDiff } from "../../operations/directions/diff-direction.js";
import type { DirectionView } from "../../operations/directions/direction.js";
import type { PlannedSlot } from "../../operations/swarm/launch-team.js";
import type { LaunchView } from "../../operations/swarm/launch-view.js";
import type { Role } from "../../operations/swarm/roles.js";
import type { RecordingFile } from "../../swarm/recordings.js";
import { renderConflicts } from "./changes.js";
import { accent, bold, dim, good, warning } from "./style.js";
import { clipped, table } from "./table.js";
import { ago, count, folder, joined } from "./words.js";

function stateOf({ state, activity, exit, result, silent }: LaunchView): string {
  if (exit) return result === "written" ? good("done") : result === "failed" ? warning("failed") : dim(exit.cause);
  if (silent) return warning("waiting at its start");
  return activity === "asking"
    ? warning("waiting for a person")
    : state === "running"
      ? (activity === "failed" ? warning : good)(activity ?? state)
      : state;
}

export function renderLaunched({ launch: { agent, cwd } }: { launch: LaunchView }): string {
  return `Launched ${bold(agent)} in ${folder(cwd)}.\nWatch it with ${accent(`postbook attach ${agent}`)}, or in the dashboard (${accent("postbook serve")}).`;
}

export function renderStopped({
  stopped,
  not_ended,
}: {
  stopped: string[];
  not_ended?: { pid: number; program: string }[];
}): string {
  const left = not_ended?.map(({ pid, program }) => `${program} (pid ${pid})`).join(", ");
  return joined(
    "\n",
    stopped.length > 0 ? `Stopped ${stopped.join(", ")}.` : "It was not running.",
    left && warning(`These could not be ended, and may be another user's: ${left}.`),
  );
}

export function renderTeamLaunched(asked: number, failed: { agent: string; reason: string | null }[] = []): string {
  return joined(
    "\n",
    failed.length < asked &&
      `Launched ${count(asked - failed.length, "agent")}. \`postbook swarm list\` shows how each is doing.`,
    ...failed.map(({ agent, reason }) => warning(`${agent} could not be started: ${reason}.`)),
  );
}

export function renderLaunches({ launches }: { launches: LaunchView[] }): string {
  if (launches.length === 0) return 'Nothing is running. `postbook swarm start "TASK"` starts an orchestrator.';
  const rows = launches.map((launch) => [
    `${launch.parent ? "  " : ""}${bold(launch.agent)}`,
    launch.engine ?? "command",
    stateOf(launch),
    launch.state === "waiting" && launch.depends_on.length > 0
      ? dim(`after ${launch.depends_on.join(", ")}`)
      : (launch.task ?? ""),
  ]);
  return table(["AGENT", "ENGINE", "STATE", "TASK"], rows)
    .map((row) => clipped(row))
    .join("\n");
}

export function renderTeamPlan({ slots }: { slots: PlannedSlot[] }): string {
  const rows = slots.map(({ name, engine, folder: path, action }) => [
    bold(name),
    engine ?? "-",
    path ? folder(path) : "-",
    action.startsWith("lacks") ? warning(action) : action,
  ]);
  return table(["SLOT", "ENGINE", "FOLDER", "PLAN"], rows).join("\n");
}

export function renderRoles({ roles }: { roles: Omit<Role, "prompt">[] }): string {
  return table(
    ["ROLE", "ENGINE", "RESPONSIBILITY"],
    roles.map(({ name, engine, responsibility }) => [name, engine, responsibility]),
  ).join("\n");
}

export function renderDirections({ directions }: { directions: DirectionView[] }): string {
  if (directions.length === 0) return "No directions. `postbook direction create NAME` makes one.";
  const rows = directions.map(({ name, repo, base, merged, worktree }) => [
    bold(name),
    repo ?? "-",
    joined(", ", base, merged && good("merged")),
    folder(worktree),
  ]);
  return table(["NAME", "REPO", "INTO", "WORKTREE"], rows).join("\n");
}

export function renderDiff({ patch, uncommitted, truncated, ...found }: DirectionDiff): string {
  const lines = patch
    .trimEnd()
    .split("\n")
    .map((line) => (line.startsWith("+") ? good(line) : line.startsWith("-") ? warning(line) : line));
  return joined(
    "\n",
    patch ? lines.join("\n") : "No changes.",
    truncated && dim("It goes on; use git in its worktree."),
    uncommitted.length > 0 && dim(`Not committed: ${uncommitted.join(", ")}`),
    found.conflicts.length > 0 && `\n${warning("It would conflict with other work:")}\n${renderConflicts(found)}`,
  );
}

export function renderRecordings({ recordings }: { recordings: RecordingFile[] }): string {
  if (recordings.length === 0) return "No recordings. Each launched agent's terminal leaves one.";
  return table(
    ["AGENT", "STARTED", "FILE"],
    recordings.map(({ agent, started_at, path }) => [bold(agent), ago(started_at), folder(path)]),
  ).join("\n");
}

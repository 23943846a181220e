import type { Conversation } from "../../operations/swarm/resume.js";
import { accent, bold, dim, warning } from "./style.js";
import { count, joined } from "./words.js";

export interface Resumption extends Conversation {
  /** The harness's own, for a shell. */
  command: string;
  via: "tmux" | "launch";
  problem?: string;
}

interface Plan {
  dry_run: boolean;
  conversations: Resumption[];
}

const isDue = ({ action, problem }: Resumption): boolean => action === "resume" && !problem;

function planLines({ agent, engine, team, open_work, action, problem, command }: Resumption): string {
  const facts = joined(
    " · ",
    engine,
    team && `team ${team}`,
    open_work > 0 && `${count(open_work, "piece")} of open work`,
  );
  const cause =
    problem ??
    (action === "unvouched" && "this home has no proof that it ran here; check the command, and run it yourself");
  return joined(
    "\n",
    `${bold(agent)} ${dim(facts)}`,
    action === "running" ? dim("  It is running.") : `  ${accent(command)}`,
    action !== "running" && cause && warning(`  Postbook does not start it: ${cause}.`),
  );
}

export function renderResumePlan({ dry_run, conversations }: Plan): string {
  if (conversations.length === 0) return "Nothing to resume: no conversation has ended with open work or a slot.";
  return joined(
    "\n",
    ...conversations.map(planLines),
    dry_run && conversations.some(isDue) && dim("--yes starts them."),
  );
}

export function renderResumed({ conversations }: Plan): string {
  const lines = conversations
    .filter(({ action }) => action === "resume")
    .map(({ agent, via, problem }) =>
      problem
        ? warning(`${agent} was not started: ${problem}.`)
        : `Started ${bold(agent)} ${via === "tmux" ? "in a tmux window" : "as a launch"}: ${accent(`postbook go ${agent}`)}`,
    );
  return lines.join("\n");
}

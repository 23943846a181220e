import { PostbookError, quoted } from "../../errors.js";
import { HARNESSES, type HarnessName } from "../../events/catalog.js";
import { someOf } from "../../phrases.js";
import * as roster from "../../projections/roster.js";
import { harnessOf, onlineAgents } from "../agents/agent-view.js";
import { tidyName } from "../agents/names.js";
import { repositoryHere } from "../agents/placement.js";
import type { LiveContext } from "../context.js";

/** As people say it: "Claude", "Claude Code" or "Gemini CLI". */
export function harnessNamed(address: string): HarnessName | undefined {
  const name = tidyName(address).replace(/[ _]/g, "-").replace(/-cli$/, "");
  return HARNESSES.find((harness) => harness === name || harness === `${name}-code`);
}

/** The one other agent of this harness that is running in the caller's repository. Outside any, in all of them. */
export function agentInHarness(harness: HarnessName, context: LiveContext): string {
  const { tables, actor } = context;
  const repository = roster.fieldOf(tables, actor.id, "repository") ?? repositoryHere(context);
  const here = onlineAgents(context).filter(
    (agent) => agent.id !== actor.id && (!repository || agent.repository === repository),
  );
  const found = here.filter((agent) => harnessOf(agent, tables) === harness);
  if (found.length === 1) return (found[0] as roster.Agent).id;
  const present = someOf([...new Set([...found, ...here])], undefined, (agent) => {
    return `${agent.name} (${harnessOf(agent, tables)})`;
  });
  throw new PostbookError(
    "unknown_agent",
    `No agent is named ${quoted(harness)}, and ${found.length === 0 ? "no other agent" : `${found.length} agents`} in this repository ${found.length === 0 ? "runs" : "run"} it. ${present ? `Here now: ${present}.` : "Nobody else is here."}`,
    "Write to one by its name. Codex and OpenCode appear only after their first prompt.",
  );
}

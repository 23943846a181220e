import { harmless } from "../../harmless.js";
import type { AgentAtWork, Digest } from "../../operations/director/digest.js";
import type { Need } from "../../operations/director/need.js";
import type { Overview } from "../../operations/director/overview.js";
import { spanOf } from "../../operations/input/time.js";
import { someOf } from "../../phrases.js";
import { shortId } from "../../projections/threads.js";
import { agentState } from "./agents.js";
import { fileName } from "./changes.js";
import { accent, bold, dim, good, warning } from "./style.js";
import { aligned, clipped } from "./table.js";
import { ago, count, joined, oneLine, wrapped } from "./words.js";

const LISTED_AGENTS = 8;
const COMMAND_COLUMNS = 31;
/** No other command shows these words, and they are short. */
const QUOTED_WHOLE = /^(stalled|asking|failed)$/;

export type Screen = Overview & { installed: boolean; looked_at: string | null };

function welcome(isInstalled: boolean): string {
  return `${bold("Welcome to Postbook")}, mail for your coding agents.

  ${isInstalled ? good("✓") : "1"}  Connect them:                ${accent("postbook install")}
  2  Restart them, and ask each:  ${accent('"Call whoami."')}
  3  Tell one:                    ${accent('"Ask the other agent what it is working on."')}

From then on, ${accent("postbook")} shows what needs you. ${accent("postbook --help")} has the rest.`;
}

function needLines({ kind, key, agent, text, subject, waiting, resumable, since, command }: Need): string {
  const mark = kind === "question" ? accent("?") : kind === "mail" ? dim("✉") : warning("!");
  return joined(
    "\n",
    `  ${mark} ${wrapped(joined(" ", agent && bold(agent), text), 4)}${dim(` · ${joined(" · ", since && ago(since), key)}`)}`,
    subject &&
      (QUOTED_WHOLE.test(kind) ? `    ${wrapped(`“${oneLine(subject)}”`, 4)}` : clipped(`    “${oneLine(subject)}”`)),
    waiting && dim(`    It holds up ${someOf(waiting)}.`),
    resumable && `    ${dim("→")} ${accent(`postbook resume ${agent}`)}`,
    `    ${dim("→")} ${accent(command)}`,
  );
}

function fileLines(files: AgentAtWork["files"]): string[] {
  return Object.entries(files).flatMap(([state, { count: all, paths }]) => {
    const label = `${state} ${count(all, "file")}`;
    const names = `${paths.map(fileName).join(", ")}${all > paths.length ? ", …" : ""}`;
    return all > 0
      ? `      ${state === "lost" ? warning(`${label} (postbook recover):`) : dim(`${label}:`)} ${names}`
      : [];
  });
}

function agentLines(agents: AgentAtWork[]): string[] {
  const rows = agents.map((agent) => {
    const { name, activity_since, waiting_for, task, branch } = agent;
    const span = activity_since && dim(`for ${spanOf(Date.now() - Date.parse(activity_since))}`);
    const doing = joined(" · ", waiting_for.length > 0 && `waits for ${someOf(waiting_for, 3)}`, task);
    return [`    ${name}`, joined(" ", agentState(agent), span), dim(doing || (branch ? `on ${branch}` : ""))];
  });
  return aligned(rows).flatMap((row, index) => {
    const { work, work_omitted, files } = agents[index] as AgentAtWork;
    const owed = work.map(
      ({ id, type, from, subject }) => `      ${dim(`${shortId(id)} ${from}'s ${type}:`)} ${oneLine(subject)}`,
    );
    const more = work_omitted > 0 ? [dim(`      and ${work_omitted} more`)] : [];
    return [row, ...owed, ...more, ...fileLines(files)].map((line) => clipped(line));
  });
}

function digestLines({
  repo,
  agents,
  messages,
  outcomes,
  outcomes_omitted,
  board_keys,
  crashed,
  guard_refusals,
  overridden_stops,
}: Digest): string {
  const listed = agents.toSorted((left, right) => Number(right.online) - Number(left.online)).slice(0, LISTED_AGENTS);
  const line = (mark: string, text: string, command: string): string => {
    const next = `  ${dim("→")} ${accent(command)}`;
    return `${clipped(`    ${mark} ${oneLine(text)}`, COMMAND_COLUMNS, "pad")}${next}`;
  };
  return joined(
    "\n",
    `  ${bold(repo ?? "elsewhere")}${messages > 0 ? dim(` · ${count(messages, "message")}`) : ""}`,
    ...agentLines(listed),
    agents.length > listed.length && line(" ", `and ${agents.length - listed.length} more`, "postbook agents"),
    ...outcomes.map(({ id, agent, status, subject }) =>
      line(
        status === "declined" ? warning("✗") : good("✓"),
        `${agent} ${status === "done" ? "finished" : status}: ${subject}`,
        `postbook thread ${shortId(id)}`,
      ),
    ),
    outcomes_omitted > 0 && line(" ", `and ${outcomes_omitted} earlier`, "postbook log --type work"),
    crashed.length > 0 && line(warning("✗"), `${someOf(crashed, 3)} died`, "postbook log --type session"),
    guard_refusals > 0 &&
      line(warning("✗"), `${count(guard_refusals, "change")} stopped by a reservation`, "postbook log --type guard"),
    overridden_stops > 0 &&
      line(warning("!"), `${count(overridden_stops, "stop")} overridden`, "postbook log --type change"),
    board_keys.length > 0 && line(dim("▪"), `board: ${board_keys.join(", ")}`, "postbook log --type board"),
  );
}

export function renderOverview(screen: Screen, since?: string): string {
  const { empty, installed, needs, looked_at, repositories, long_offline } = screen;
  if (empty) return welcome(installed);
  const period = since ? `since ${harmless(since)}` : "since you last looked";
  const heading = since
    ? bold(`Since ${harmless(since)}`)
    : looked_at
      ? bold("Since you last looked") + dim(` · ${ago(looked_at)}`)
      : bold("So far");
  return joined(
    "\n\n",
    needs.length > 0
      ? joined("\n", bold("Needs you") + dim(" · postbook dismiss KEY hides one"), ...needs.map(needLines))
      : `${good("✓")} Nothing needs you.`,
    repositories.length > 0
      ? `${heading}\n${repositories.map(digestLines).join("\n\n")}`
      : dim(`No agent is running, and nothing has happened ${period}.`),
    long_offline > 0 &&
      `${dim(`${count(long_offline, "agent")} offline for a week →`)} ${accent("postbook retire --offline-for 7d --dry-run")}`,
  );
}

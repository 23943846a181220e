import { existsSync } from "node:fs";
import type { Command } from "commander";
import type { Door } from "../bus/door.js";
import { harmlessResult } from "../harmless.js";
import { ENGINE_CATALOG } from "../harnesses/catalog.js";
import { shellWord } from "../harnesses/setup/shell.js";
import { isOnPath, runProgram } from "../machine/programs.js";
import * as OPERATIONS from "../operations/catalog.js";
import type { LaunchView } from "../operations/swarm/launch-view.js";
import type { Conversation } from "../operations/swarm/resume.js";
import { RESUME_PROMPT } from "../operations/wake/words.js";
import { canAsk, confirm } from "./confirm.js";
import { untilStarted } from "./launching.js";
import { print } from "./output.js";
import { asDirector, type Call, show } from "./perform.js";
import { type Resumption, renderResumed, renderResumePlan } from "./render/resume.js";

/** A harness that cannot find the conversation ends within this. */
const START_MILLISECONDS = 8000;

interface Options {
  yes?: boolean;
  dryRun?: boolean;
}

export function resume(agents: string[], { yes, dryRun }: Options, command: Command): Promise<void> {
  return asDirector(command, async (call, door) => {
    const { conversations } = await call(OPERATIONS.resume, { agents, dry_run: true });
    const windows = await windowCommands();
    const plan = conversations.map((conversation) => planFor(conversation, windows, door.home.path));
    const due = plan.filter(({ action, problem }) => action === "resume" && !problem);
    if (dryRun || due.length === 0 || !(yes || canAsk()))
      return show(command, { dry_run: true, conversations: plan }, renderResumePlan);

    if (!command.optsWithGlobals().json)
      print(renderResumePlan(harmlessResult({ dry_run: false, conversations: plan })));
    await confirm("Start them?", yes);
    for (const each of due.filter(({ via }) => via === "tmux")) await openWindow(each, door.home.path);
    await launch(
      due.filter(({ via }) => via === "launch"),
      call,
      door,
    );
    show(command, { dry_run: false, conversations: plan }, renderResumed);
    if (due.some(({ problem }) => problem)) process.exitCode = 1;
  });
}

/** What each pane was started with. Undefined outside tmux. */
async function windowCommands(): Promise<string | undefined> {
  if (!process.env.TMUX) return undefined;
  return runProgram("tmux", ["list-panes", "-a", "-F", "#{?pane_dead,,#{pane_start_command}}"]).catch(() => undefined);
}

function wordsOf({ engine, conversation, folder }: Conversation, home: string): string[] {
  const { command, resume } = ENGINE_CATALOG[engine];
  return [command, ...(resume?.(conversation, RESUME_PROMPT, { cwd: folder ?? "", home }) ?? [])];
}

function planFor(found: Conversation, windows: string | undefined, home: string): Resumption {
  const { folder, conversation, was_launched, action } = found;
  const words = wordsOf(found, home);
  const problem =
    folder === null || !existsSync(folder)
      ? "its folder is gone"
      : !isOnPath(words[0] ?? "") && `${words[0]} is not on the path`;
  return {
    ...found,
    // A harness takes a while to report, and a conversation must not be opened twice.
    action: windows?.includes(conversation) ? "running" : action,
    command: `${folder ? `cd ${shellWord(folder)} && ` : ""}${words.map(shellWord).join(" ")}`,
    via: windows === undefined || was_launched ? "launch" : "tmux",
    ...(problem && { problem }),
  };
}

/** tmux gives several words to the program as they are. It would expand a folder, so it is started in that instead. */
async function openWindow(resumption: Resumption, home: string): Promise<void> {
  const { agent, folder } = resumption;
  const window = ["new-window", "-d", "-n", agent, "-e", `POSTBOOK_HOME=${home}`, "--", ...wordsOf(resumption, home)];
  await runProgram("tmux", window, folder as string).catch(({ message }) =>
    Object.assign(resumption, { problem: message }),
  );
}

async function launch(due: Resumption[], call: Call, door: Door): Promise<void> {
  if (due.length === 0) return;
  await call(OPERATIONS.resume, { agents: due.map(({ agent }) => agent) });
  const isOurs = ({ agent }: LaunchView): boolean => due.some((each) => each.agent === agent);
  const launches = await untilStarted(call, door, isOurs, START_MILLISECONDS);
  for (const each of due) {
    const { exit } = launches.findLast(({ agent }) => agent === each.agent) ?? {};
    if (exit) each.problem = `${exit.reason ?? exit.cause}; \`postbook recordings\` has what it showed`;
  }
}

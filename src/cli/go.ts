import { spawnSync } from "node:child_process";
import type { Command } from "commander";
import { PostbookError } from "../errors.js";
import { shellWord } from "../harnesses/setup/shell.js";
import { runProgram } from "../machine/programs.js";
import { findTerminal } from "../operations/catalog.js";
import type { AgentTerminal } from "../operations/director/find-terminal.js";
import { attach } from "./attach.js";
import { canAsk } from "./confirm.js";
import { asDirector, show } from "./perform.js";
import { folder, joined } from "./render/words.js";

export async function go(name: string, options: object, command: Command): Promise<void> {
  const found = await asDirector(command, (call) => call(findTerminal, { agent: name }));
  const { agent, is_launched, pane, session, resumable } = found;
  if (!is_launched && !session) {
    const hint = resumable ? `\`postbook resume ${agent}\` brings it back.` : "`postbook agents` shows who is.";
    throw new PostbookError("not_found", `${agent} is not running.`, hint);
  }
  const mayMove = !command.optsWithGlobals().json;
  if (mayMove && is_launched && canAsk()) return attach(agent, options, command);
  if (mayMove && !is_launched && pane && (await goToPane(pane))) return;
  show(command, found, whereToFind);
}

/** False if no terminal of the caller's can be made to show it. */
async function goToPane({ socket, id }: NonNullable<AgentTerminal["pane"]>): Promise<boolean> {
  const tmux = (verb: string): string[] => ["-S", socket, verb, "-t", id];
  try {
    for (const verb of ["select-window", "select-pane"]) await runProgram("tmux", tmux(verb));
    const inside = process.env.TMUX?.split(",")[0];
    if (inside === socket) return await runProgram("tmux", tmux("switch-client")).then(() => true);
    return !inside && canAsk() && spawnSync("tmux", tmux("attach-session"), { stdio: "inherit" }).status === 0;
  } catch {
    return false;
  }
}

function whereToFind({ agent, folder: path, is_launched, pane, session }: AgentTerminal): string {
  const place = joined(", ", session?.harness, session?.pid && `pid ${session.pid}`, path && `in ${folder(path)}`);
  return joined(
    "\n",
    `${agent} runs ${session?.is_elsewhere ? "on another machine" : "on this machine"}: ${place}.`,
    is_launched
      ? `In a terminal, run: postbook attach ${agent}`
      : pane &&
          `In a terminal outside tmux, run: tmux -S ${shellWord(pane.socket)} attach-session -t ${shellWord(pane.id)}`,
  );
}

import { KNOWN_HARNESSES } from "../harnesses/catalog.js";
import type { Courier } from "../harnesses/waking.js";
import { sleep } from "../machine/clock.js";
import { ancestors } from "../machine/processes.js";
import { runProgram } from "../machine/programs.js";
import type { SessionView } from "../operations/wake/session-view.js";
import { TYPING_MILLISECONDS, typedNotice } from "./typed-notice.js";

const LOOKS = 6;

function tmux({ pane }: SessionView, command: string, ...args: string[]): Promise<string> {
  return runProgram("tmux", ["-S", pane?.socket ?? "", command, "-t", pane?.id ?? "", ...args]);
}

/** What the input box holds. Undefined unless the session's own pane is showing one. */
async function inputOf(session: SessionView): Promise<string | undefined> {
  const [pid, isAway] = (
    await tmux(session, "display-message", "-p", "#{pane_pid} #{pane_dead}#{pane_in_mode}#{pane_synchronized}")
  ).split(" ");
  const isOwnPane = session.process && [...ancestors(session.process.pid)].some((info) => info.pid === Number(pid));
  if (!isOwnPane || isAway?.includes("1")) return undefined;
  const box = KNOWN_HARNESSES.find(({ name }) => name === session.harness)?.inputBox;
  if (!box) return undefined;
  const screen = (await tmux(session, "capture-pane", "-p")).replace(/(?<! ) +$/gm, "");
  return [...screen.matchAll(new RegExp(box, "g"))].at(-1)?.[1]?.trim();
}

/** The last resort: keystrokes can submit a person's draft or approve a dialog, so it looks before each one. */
export const tmuxCourier: Courier = {
  path: "tmux",
  isFinished: ({ participation }) => participation !== "tmux",

  async obstacle(session) {
    const input = await inputOf(session).catch(() => undefined);
    return input === "" ? undefined : "input_not_empty";
  },

  async deliver(wake, session) {
    const notice = typedNotice(wake);
    await tmux(session, "send-keys", "-l", notice);
    for (let look = 0; look < LOOKS; look++) {
      await sleep(TYPING_MILLISECONDS);
      if ((await inputOf(session)) !== notice) continue;
      await tmux(session, "send-keys", "Enter");
      // To type again could only add to whatever is there now.
      return "stored";
    }
    throw new Error("the input changed while the notice was typed, so Enter was not pressed");
  },
};

import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";

let opened = 0;

/** A real terminal, 80 columns wide, on a tmux server of the test's own. `via` is a command that starts the server. */
export function terminal(
  box,
  { cwd = box.root, env, via = [], command = "PS1='$ ' HISTFILE= exec bash --norc --noprofile" } = {},
) {
  const socket = join(box.root, `tmux-${opened++}`);
  const client = ["tmux", "-S", socket, "-f", "/dev/null", "-u"];
  const run = (program, ...args) =>
    execFileSync(program, args, { env: { ...box.env, ...env }, encoding: "utf8", stdio: "pipe" });
  const tmux = (...args) => run(...client, ...args);
  run(...via, ...client, "new-session", "-d", "-x", "80", "-y", "50", "-c", cwd, ...[command].flat());
  let isOpen = true;
  const close = () => {
    if (isOpen) tmux("kill-server");
    isOpen = false;
  };
  onTestFinished(({ task }) => {
    if (isOpen && task.result?.state === "fail") console.error(`A terminal last showed:\n${screen().trimEnd()}`);
    close();
  });
  const screen = (...flags) => tmux("capture-pane", "-p", "-J", ...flags);
  let commands = 0;

  return {
    tmux,
    screen,
    close,
    /** Types a command, and returns the screen once it has ended. */
    async type(line) {
      const end = `done-${commands++}`;
      tmux("send-keys", "-l", `clear; ${line}; echo ${end} $?`);
      tmux("send-keys", "Enter");
      await expect.poll(screen).toMatch(new RegExp(`^${end} \\d`, "m"));
      return screen();
    },
  };
}

import { setTimeout as sleep } from "node:timers/promises";
import { vi } from "vitest";
import { terminal } from "../../support/terminal.js";

const PROBE = "¤";
// A key that comes right after a paste, or after a dialog opens, may be ignored.
const SETTLE_MS = 500;

/** Starts a harness in a terminal, and resolves once it takes input. */
export async function openTui(box, { ready, question, belowBox, ...options }) {
  const { tmux, screen, close } = terminal(box, options);
  // If the harness dies, its last words stay on the screen.
  tmux("set-option", "-g", "remain-on-exit", "on");
  const press = (...keys) => void tmux("send-keys", ...keys);
  const draft = (text) => press("-l", "--", text);

  const until = (what, isSo) =>
    vi.waitFor(
      () => {
        const shown = screen();
        if (!isSo(shown)) throw new Error(`The terminal never showed ${what}:\n${shown.trimEnd()}`);
      },
      { timeout: 60_000, interval: 100 },
    );

  await until("an input box", (shown) => ready.test(shown) || question?.asks.test(shown));
  if (question?.asks.test(screen())) {
    await sleep(SETTLE_MS);
    press(...question.answer);
    await until("an input box", (shown) => ready.test(shown));
  }
  // The box is drawn before keys are read, and early keys may be lost.
  await until("a typed key", (shown) => shown.includes(PROBE) || draft(PROBE));
  await until("an empty input box", (shown) => !shown.includes(PROBE) || press("BSpace"));

  return {
    tmux,
    screen,
    close,
    press,
    draft,
    kill: () => process.kill(-Number(tmux("display-message", "-p", "#{pane_pid}")), "SIGKILL"),
    async prompt(text) {
      const before = screen();
      tmux("set-buffer", "-b", "prompt", "--", text);
      tmux("paste-buffer", "-p", "-d", "-b", "prompt");
      // The screen may change for other reasons, so where the box can be read, the text itself is waited for.
      await until("the pasted prompt", (shown) => shown !== before && (!belowBox || shown.includes(text)));
      await sleep(SETTLE_MS);
      press("Enter");
      // A harness that is busy starting up may take Enter for a part of the paste.
      const isUnsent = (shown) => shown.includes(text) && belowBox?.test(shown.split(text).at(-1));
      for (let look = 1; look <= 100 && isUnsent(screen()); look++) {
        await sleep(100);
        if (look % 30 === 0) press("Enter");
      }
    },
  };
}

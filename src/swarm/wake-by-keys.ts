import { stripVTControlCharacters } from "node:util";
import type { Caller } from "../bus/caller.js";
import type { Door } from "../bus/door.js";
import type { Courier } from "../harnesses/waking.js";
import { sleep } from "../machine/clock.js";
import { launchedSession } from "../operations/swarm/supervising.js";
import { TYPING_MILLISECONDS, typedNotice } from "../wake/typed-notice.js";
import { Waker } from "../wake/waker.js";
import { keysIn } from "./reports.js";
import type { Terminal } from "./terminal.js";

const LOOK_MILLISECONDS = 500;

/** Runs a waker for each session that the harness's hooks open for this agent, until the signal aborts. */
export async function wakeByKeys(agent: string, terminal: Terminal, door: Door, signal: AbortSignal): Promise<void> {
  const courier = keyCourier(terminal);
  while (!signal.aborted) {
    const session = await door.call(launchedSession, agent);
    if (session?.is_hooked) {
      const caller: Caller = { surface: "hook", session: { harness: session.harness, key: session.key } };
      await new Waker({ door, caller, courier, host: "plugin", signal }).run();
    }
    await sleep(LOOK_MILLISECONDS);
  }
}

const LOOKS = 10;

const ENDS_DRAFT = ["\r", "\x03", "\x15"];

/** Types a notice into a terminal that Postbook owns. It never types after a person's keys, or presses Enter blind. */
function keyCourier(terminal: Terminal): Courier {
  let mayHoldDraft = false;
  terminal.events.on("input", (text) => {
    const last = keysIn(text).at(-1);
    if (last) mayHoldDraft = !ENDS_DRAFT.includes(last);
  });

  return {
    path: "keys",
    obstacle: async () => (mayHoldDraft ? "input_not_empty" : undefined),

    async deliver(wake) {
      const typed = typedNotice(wake);
      let [echo, hasPersonTyped] = ["", false];
      const hear = (text: string): void => {
        echo += text;
      };
      const notice = (text: string): void => {
        hasPersonTyped ||= keysIn(text) !== "";
      };
      terminal.type(typed);
      terminal.events.on("output", hear);
      terminal.events.on("input", notice);
      try {
        for (let look = 0; look < LOOKS; look++) {
          await sleep(TYPING_MILLISECONDS);
          if (hasPersonTyped || !isEchoed(typed, echo)) continue;
          terminal.type("\r");
          return "stored";
        }
      } finally {
        terminal.events.off("output", hear);
        terminal.events.off("input", notice);
      }
      throw new Error("the notice did not show alone in the input box, so Enter was not pressed");
    },
  };
}

/** A dialog swallows text. A program may draw a space by moving the cursor. */
function isEchoed(typed: string, output: string): boolean {
  return stripVTControlCharacters(output).replace(/\s/g, "").includes(typed.replace(/\s/g, ""));
}

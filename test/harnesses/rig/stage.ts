import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { vi } from "vitest";
import { HARNESS_BIN } from "../../../scripts/install-harnesses.mjs";
import { HARNESS } from "./harnesses.js";
import { startModel } from "./model.js";
import { openNamespace } from "./namespace.js";
import { openTui } from "./tui.js";

/** Real harnesses in a sandbox's home, on a network where there is only a scripted model. All end with the test. */
export async function stageFor(box) {
  const socket = join(box.root, "model.sock");
  const model = await startModel(socket);
  const { url, enter } = await openNamespace(box, socket);
  // Harnesses leave sockets and logs in TMPDIR.
  const env = { ...box.env, PATH: `${HARNESS_BIN}:${box.env.PATH}`, TMPDIR: box.folder("tmp") };

  function run(command, args, options = {}) {
    const [nsenter, ...flags] = enter;
    return box.run(nsenter, [...flags, command, ...args], { ...options, env: { ...env, ...options.env } });
  }

  return {
    env,
    enter,
    /** Runs any command inside the namespace. */
    run,

    harness(name, { cwd = box.root, isUntrusted = false } = {}) {
      const harness = HARNESS[name];
      const { command, ready, question, belowBox } = harness;
      const part = model.addPart(harness);
      const { id, steps, requests } = part;
      const launch = harness.prepare({ home: box.root, cwd, id, isUntrusted, url: `${url}/${id}` });
      const envWith = (extra) => ({ ...env, ...launch.env, ...extra });

      return {
        /** The body of each request so far, without those for titles and the like. */
        requests,
        /** Puts what its arguments would say into its files, and returns the variables that it needs besides. */
        asDefault() {
          launch.makeDefault?.();
          return launch.env ?? {};
        },
        /** Answers the question that it asks when it is started without the rig's arguments. */
        async untilTrusted({ screen, tmux }) {
          if (!question || question.isRare) return;
          await vi.waitUntil(() => question.asks.test(screen()), { timeout: 60_000 });
          await sleep(1000);
          tmux("send-keys", ...question.answer);
        },
        /**
         * Adds replies: `{text}`, `{tool, input}` for a tool of Postbook's, `{write, content}`, `{shell}`,
         * `{call: {name, input}}` for any other tool, `{status, message}` for an error, or a function from the request's body to one of these.
         * After the last, the model says "ok", or what `otherwise` has set.
         */
        script: (...more) => void steps.push(...more),
        otherwise(step) {
          part.otherwise = step;
        },
        run: (prompt, { env, args = [] } = {}) =>
          run(command, launch.headless(prompt, args), { cwd, env: envWith(env) }),
        open: ({ env, args = [], ...options } = {}) =>
          openTui(box, {
            cwd,
            ready,
            question,
            belowBox,
            via: enter,
            env: envWith(env),
            // Given a single word, tmux would start a shell.
            command: ["env", command, ...launch.interactive(args, options)],
          }),
      };
    },
  };
}

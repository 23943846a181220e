import { writeSync } from "node:fs";
import type { Courier } from "../harnesses/waking.js";

/** Hands each notice to the plugin that started this process, which answers with a line: empty, or what went wrong. */
export function pluginCourier(nextAnswer: () => Promise<string | undefined>): Courier {
  return {
    path: "plugin",
    async deliver({ notice }) {
      writeSync(1, `${notice}\n`);
      const fault = (await nextAnswer()) ?? "the plugin has stopped";
      if (fault) throw new Error(fault);
      return "delivered";
    },
  };
}

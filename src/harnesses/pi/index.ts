import { type Harness, keyedByProcess } from "../harness.js";
import { readPluginHook } from "../plugin-dialect.js";

export const harness: Harness = {
  name: "pi",
  client: /^pi$/,
  markers: ["PI_CODING_AGENT"],

  describe(sighting) {
    // Pi overwrites its own command line, so the extension says whether a person is there.
    return { ...keyedByProcess(this.name, sighting), isHeadless: process.env.POSTBOOK_PI_HEADLESS === "1" };
  },

  readHook: (payload) => readPluginHook("pi", payload),
};

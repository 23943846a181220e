import { hasArgument } from "../../machine/processes.js";
import { type Harness, keyedById } from "../harness.js";
import { readPluginHook } from "../plugin-dialect.js";

/** One process and one server hold all its sessions. Only the plugin knows their ids, and passes them on. */
export const opencode: Harness = {
  name: "opencode",
  client: /^opencode$/,
  markers: ["POSTBOOK_OPENCODE_SESSION", "OPENCODE_PID"],
  isIdentifiedPerCall: true,

  describe(sighting) {
    const id = sighting.surface === "shell" ? process.env.POSTBOOK_OPENCODE_SESSION : sighting.id;
    return { ...keyedById(this.name, { ...sighting, id }), isHeadless: hasArgument(sighting.process, /^run$/) };
  },

  readHook: (payload) => readPluginHook("opencode", payload),
};

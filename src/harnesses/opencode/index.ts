import { fromSubcommand } from "../command-line.js";
import { type Harness, keyedById } from "../harness.js";
import { readPluginHook } from "../plugin-dialect.js";

const VALUED_OPTIONS = /^(-[ms]|--(model|session|agent|log-level|port|hostname))$/;

/** One process and one server hold all its sessions. Only the plugin knows their ids, and passes them on. */
export const harness: Harness = {
  name: "opencode",
  client: /^opencode$/,
  markers: ["POSTBOOK_OPENCODE_SESSION", "OPENCODE_PID"],
  isIdentifiedPerCall: true,

  describe(sighting) {
    const id = sighting.surface === "shell" ? process.env.POSTBOOK_OPENCODE_SESSION : sighting.id;
    const [subcommand] = fromSubcommand(sighting.process, VALUED_OPTIONS);
    return { ...keyedById(this.name, { ...sighting, id }), isHeadless: subcommand === "run" };
  },

  readHook: (payload) => readPluginHook("opencode", payload),
};

import { thisProcess } from "../../machine/processes.js";
import { type Harness, keyedByProcess } from "../harness.js";

/** Nothing is known that pairs a chat with a server, so each server is a session. */
export const harness: Harness = {
  name: "cursor",
  client: /^cursor/i,
  markers: [],
  describe: (sighting) => keyedByProcess("cursor", { ...sighting, process: thisProcess() }),
};

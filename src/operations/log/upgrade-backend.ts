import type { Draft } from "../../events/event.js";
import * as upgrades from "../../projections/upgrades.js";
import { command } from "../operation.js";

export const upgradeBackend = command({
  name: "upgrade_backend",
  description: "Allow this release's new events in a shared log. Older releases can no longer use it.",
  access: "director",
  fields: {},

  decide(_input, { tables }): Draft[] {
    const newer = upgrades.notAllowed(tables).map(({ type, version }) => [type, version]);
    return newer.length > 0 ? [{ type: "log.upgraded", data: { versions: Object.fromEntries(newer) } }] : [];
  },

  result: (events): { upgraded: boolean } => ({ upgraded: events.length > 0 }),
});

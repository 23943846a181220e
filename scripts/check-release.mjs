// Builds each release from git, and runs it beside this checkout's build, as happens while a user upgrades.

import { isDeepStrictEqual } from "node:util";
import { checkHome } from "./check-release/home.mjs";
import { checkHooks } from "./check-release/hooks.mjs";
import { checkNewHub, checkOldHub } from "./check-release/hub.mjs";
import { Machines } from "./check-release/machines.mjs";
import { buildRelease, programOf } from "./releases/build.mjs";
import { CHECKOUT, RELEASES, tagOf } from "./releases/folders.mjs";
import { importFrom } from "./releases/import-from.mjs";
import { createScratch, POSTBOOK } from "./scratch.mjs";

const CHECKS = {
  "loses no mail while the new build upgrades its home": checkHome,
  "shares a new hub with the new build, until the log is upgraded": checkNewHub,
  "serves the new build as a hub": checkOldHub,
  "keeps Codex's trust in its hooks through a new install": checkHooks,
};

const scratch = createScratch();
const eventsOf = async (tree) =>
  (await importFrom(tree, 'export { EVENT_VERSIONS } from "./src/events/catalog.ts";', scratch)).EVENT_VERSIONS;

try {
  // Until the version is raised, this checkout is its own release.
  for (const release of RELEASES.filter((name) => name !== tagOf(CHECKOUT))) {
    const tree = buildRelease(release, scratch);
    const hasSameEvents = isDeepStrictEqual(await eventsOf(tree), await eventsOf(CHECKOUT));
    const builds = { released: programOf(tree), current: POSTBOOK, hasSameEvents };
    for (const [title, check] of Object.entries(CHECKS)) {
      const machines = new Machines();
      const seen = await check(builds, machines).finally(() => machines.remove());
      console.log(`ok  ${release} ${title}\n${seen.replace(/^/gm, "      ")}`);
    }
  }
} finally {
  scratch.remove();
}

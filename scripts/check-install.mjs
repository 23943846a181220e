// Installs Postbook as a user would, with the Node and npm on the path, and then uses it.
// `npm run check-install` installs the packed tarball, and with `-- --git` the last commit by its git URL.
import { parseArgs } from "node:util";
import { checkContents } from "./check-install/contents.mjs";
import { checkDashboard } from "./check-install/dashboard.mjs";
import { checkDemo } from "./check-install/demo.mjs";
import { checkHarness } from "./check-install/harness.mjs";
import { install } from "./check-install/install.mjs";
import { checkLaunch } from "./check-install/launch.mjs";
import { checkLibrary } from "./check-install/library.mjs";
import { checkRemedies } from "./check-install/remedies.mjs";
import { createScratch } from "./scratch.mjs";

const CHECKS = {
  "The package holds only what it needs": checkContents,
  "A strict TypeScript program compiles and runs": checkLibrary,
  "The demo plays": checkDemo,
  "MCP and a hook run as `postbook install` writes them": checkHarness,
  "The dashboard shows mail in Chromium": checkDashboard,
  "A command is launched in a terminal": checkLaunch,
  // Last, since it breaks the installation.
  "A native module that does not load gets its remedy": checkRemedies,
};

const { git } = parseArgs({ options: { git: { type: "boolean" } } }).values;
const scratch = createScratch();
try {
  const installed = install(scratch, { isFromGit: git });
  for (const [title, check] of Object.entries(CHECKS)) {
    await check(installed.newUser());
    console.log(`ok  ${title}`);
  }
} finally {
  scratch.remove();
}

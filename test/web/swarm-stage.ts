import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { dashboard } from "./browser.js";

/** Stands for the engine pi: the first line of its task is a shell command. */
const STAND_IN = `#!/bin/sh
eval "$(postbook inbox --json | node -p 'JSON.parse(require("fs").readFileSync(0)).messages.at(-1).body.split("\\n")[0]')"
`;

export async function swarm(options) {
  const stage = await dashboard(options);
  const { page, box, server } = stage;
  // Killing the server would leave its agents behind.
  onTestFinished(() => server.stop());
  writeFileSync(join(box.root, "bin/pi"), STAND_IN, { mode: 0o755 });
  const shown = async () => (await page.locator(".xterm-rows").innerText()).replaceAll("\u00a0", " ");
  return {
    ...stage,
    shown,
    dialog: page.getByRole("dialog"),
    row: (name) => page.locator("main nav a.row").filter({ has: page.getByText(name, { exact: true }) }),
    shows: (text) => expect.poll(shown).toMatch(text),
    async type(line) {
      await page.getByText("Attached", { exact: true }).waitFor();
      await page.locator(".xterm").click();
      await page.keyboard.type(`${line}\n`);
    },
  };
}

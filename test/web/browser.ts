import { type Browser, chromium } from "playwright-core";
import { afterAll, beforeAll, onTestFinished } from "vitest";
import { createScratch } from "../../scripts/scratch.mjs";
import { describeWith } from "../support/needs.js";
import { sandbox } from "../support/sandbox.js";
import { serve } from "../support/server.js";

const CHROMIUM = "/usr/bin/chromium";

let browser: Browser;

export function describeInBrowser(title, suite) {
  describeWith("Chromium", [CHROMIUM, "--version"], title, () => {
    const scratch = createScratch();
    beforeAll(async () => {
      browser = await chromium.launch({ executablePath: CHROMIUM, env: scratch.env });
    });
    afterAll(async () => {
      await browser?.close();
      scratch.remove();
    });
    suite();
  });
}

/** Two agents, a server and a blank tab. `faults` collects console errors, alerts and requests to other origins. */
export async function dashboard({ env, agents = ["api", "web"], box: prepared, ...options } = {}) {
  const box = prepared ?? sandbox();
  const cwd = prepared ? box.root : box.repository("shop");
  const bus = await box.bus({ agents, cwd });
  const server = await serve(box, { env });
  const context = await browser.newContext(options);
  onTestFinished(() => context.close());
  const page = await context.newPage();

  const faults = [];
  page.on(
    "console",
    (message) => message.type() === "error" && faults.push(`${message.text()} ${message.location().url}`),
  );
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("dialog", (dialog) => faults.push(`alert: ${dialog.message()}`) && dialog.dismiss());
  context.on("request", (request) => new URL(request.url()).origin !== server.origin && faults.push(request.url()));

  const [api, web, director] = ["api", "web", "director"].map((name) => bus.as(name, { cwd }));
  return {
    ...{ box, cwd, bus, server, page, faults, api, web, director },
    /** Follows the printed link, and then goes to a view. */
    async open(view = "") {
      await page.goto(server.url);
      await page.getByText("Live", { exact: true }).waitFor({ state: "attached" });
      await page.goto(`${server.origin}/#/${view}`);
    },
    see: (text) => page.getByText(text).first().waitFor(),
    press: (name, within = page) => within.getByRole("button", { name, exact: true }).click(),
  };
}

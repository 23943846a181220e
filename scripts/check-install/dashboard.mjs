import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";
import { COMMAND_MILLISECONDS } from "./install.mjs";

export async function checkDashboard({ cwd, env, run, program, postbook }) {
  const executablePath = run("/bin/sh", ["-c", "command -v chromium"]).trim();
  const browser = await chromium.launch({ executablePath, env });
  const server = spawn(program, ["serve", "--port", "0", "--json"], { cwd, env, stdio: ["ignore", "pipe", "inherit"] });
  const closed = once(server, "close");
  try {
    const signal = AbortSignal.timeout(COMMAND_MILLISECONDS);
    const { url } = JSON.parse(await once(createInterface(server.stdout), "line", { signal }));
    const page = await browser.newPage();
    const faults = [];
    page.on("pageerror", ({ message }) => faults.push(message));
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    await page.goto(url);
    await page.getByText("Live", { exact: true }).waitFor({ state: "attached" });

    postbook("claim", "alice");
    postbook("request", "director", "May I ship it?", "--as", "alice");
    await page.getByText("May I ship it?").first().waitFor();
    assert.deepEqual(faults, []);
  } finally {
    server.kill();
    await Promise.all([closed, browser.close()]);
  }
}

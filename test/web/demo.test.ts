import { once } from "node:events";
import { readdirSync } from "node:fs";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { sandbox } from "../support/sandbox.js";

const DEMO = fileURLToPath(new URL("../../scripts/demo.mjs", import.meta.url));

test("the demo keeps a team working in the dashboard, and Ctrl-C leaves nothing behind", async () => {
  const box = sandbox();
  const TMPDIR = box.folder("temporary");
  const demo = box.start(process.execPath, [DEMO, "--dashboard"], { env: { TMPDIR } });
  const lines = [];
  createInterface(demo.stdout).on("line", (line) => lines.push(line));
  await expect.poll(() => lines.join()).toContain("#key=");

  const { origin, hash } = new URL(lines.at(-1).trim());
  const headers = { authorization: `Bearer ${hash.replace("#key=", "")}` };
  const threads = async () => (await fetch(`${origin}/api/v1/list-threads`, { method: "POST", headers })).text();
  await expect.poll(threads).toContain("Review of saved carts");

  process.kill(-demo.pid, "SIGINT");
  expect(await once(demo, "close")).toEqual([0, null]);
  expect(readdirSync(TMPDIR)).toEqual([]);
});

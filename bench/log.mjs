import { spawn } from "node:child_process";
import { once } from "node:events";
import { rmSync } from "node:fs";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { POSTBOOK } from "../scripts/scratch.mjs";
import { writeHistory } from "./history.mjs";
import { mailbox, now } from "./measure.mjs";

const PEAK_MEMORY = fileURLToPath(new URL("peak-memory.cjs", import.meta.url));

export async function timed(env, ...args) {
  const start = now();
  const child = spawn(process.execPath, ["--require", PEAK_MEMORY, POSTBOOK, ...args], {
    env,
    stdio: ["ignore", "ignore", "inherit", "pipe"],
  });
  const [megabytes, [status]] = await Promise.all([text(child.stdio[3]), once(child, "exit")]);
  if (status !== 0) throw new Error(`postbook ${args[0]} ended with ${status}.`);
  return { time: now() - start, megabytes: Number(megabytes) };
}

async function measure(messages) {
  const { env, root } = await mailbox();
  const file = writeHistory(root, messages);
  const figures = {
    import: await timed(env, "import", file),
    export: await timed(env, "export"),
    verify: await timed(env, "verify"),
    replay: await timed(env, "replay"),
  };
  rmSync(file);
  return figures;
}

export async function run(report) {
  const [small, large] = [await measure(100_000), await measure(1_000_000)];
  for (const [name, { time, megabytes }] of Object.entries(large)) {
    report(`${name} of 1,000,000 messages`, time, "ten times that of 100,000", 10 * small[name].time, 1.3);
    report.limit(`${name}, peak memory`, megabytes, 250, "MB");
  }
}

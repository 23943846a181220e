import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { createScratch, POSTBOOK } from "../../scripts/scratch.mjs";

/** One hub for the whole behaviour suite, in which each test has an account. */
export default async function setUp({ provide }) {
  const { env, remove } = createScratch();
  const words = [POSTBOOK, "serve", "--host", "127.0.0.1", "--port", "0", "--json"];
  const hub = spawn(process.execPath, words, { env, stdio: ["ignore", "pipe", "inherit"], detached: true });
  const [line] = await once(createInterface(hub.stdout), "line");
  provide("backend", { url: new URL(JSON.parse(line).url).origin, hubEnv: env });
  return async () => {
    hub.kill();
    await once(hub, "close");
    remove();
  };
}

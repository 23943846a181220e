import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";

/** Runs `work` with the origin of this program's server, on loopback. */
export async function withServer(program, { root, env }, work) {
  const words = [program, "serve", "--port", "0", "--host", "127.0.0.1", "--json"];
  const child = spawn(process.execPath, words, { cwd: root, env, stdio: ["ignore", "pipe", "inherit"] });
  const closed = once(child, "close");
  try {
    const [line] = await Promise.race([
      once(createInterface(child.stdout), "line"),
      closed.then(([status]) => Promise.reject(new Error(`${program} serve ended with ${status}.`))),
    ]);
    return await work(new URL(JSON.parse(line).url).origin);
  } finally {
    child.kill();
    await closed;
  }
}

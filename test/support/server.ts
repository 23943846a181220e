import { once } from "node:events";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";

/** Starts `postbook serve` on a free port. `call` gives a route's result or throws its failure, and `fetch` the raw response. */
export async function serve(box, { env, port = 0, host } = {}) {
  const words = ["serve", "--port", String(port), "--json", ...(host ? ["--host", host] : [])];
  const child = box.start(process.execPath, [box.program, ...words], { env });
  const stderr = text(child.stderr);
  const [line] = await Promise.race([
    once(createInterface(child.stdout), "line"),
    stderr.then((said) => Promise.reject(new Error(said))),
  ]);
  const { url } = JSON.parse(line);
  const { origin, hash } = new URL(url);
  const key = new URLSearchParams(hash.slice(1)).get("key") ?? undefined;

  const request = (token, route, body = undefined, { headers, ...options } = {}) => {
    const [method, path] = route.split(" ");
    const authorization = token === undefined ? {} : { authorization: `Bearer ${token}` };
    return fetch(`${origin}/api/v1${path}`, {
      method,
      headers: { ...authorization, ...headers },
      body: body && JSON.stringify(body),
      ...options,
    });
  };
  return {
    url,
    origin,
    key,
    stderr,
    pid: child.pid,
    fetch: request,
    async call(...args) {
      const result = await (await request(...args)).json();
      if (result.error) throw Object.assign(new Error(result.error.message), result.error);
      return result;
    },
    async stop(signal = "SIGTERM") {
      child.kill(signal);
      return (await child.closed)[0];
    },
  };
}

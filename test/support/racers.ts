import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

const RACER = fileURLToPath(new URL("racer.mjs", import.meta.url));

/** A process of its own that acts as this agent. Each call gives a method's result, or its failure. */
export function racerIn(box, name) {
  const child = box.start(process.execPath, [RACER, name]);
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  const call = async (...words) => {
    child.stdin.write(`${JSON.stringify(words)}\n`);
    const { value, done } = await lines.next();
    return done ? { error: { code: "killed" } } : JSON.parse(value);
  };
  return Object.assign(call, { kill: () => child.kill("SIGKILL") });
}

/** Adds one to the board's `count` this often, by compare-and-set. Returns the codes that it was refused with. */
export async function countUp(call, times) {
  const refusals = [];
  for (let done = 0; done < times; ) {
    const { value, version } = await call("boardRead", { key: "count" });
    const { error } = await call("boardWrite", { key: "count", value: String(Number(value) + 1), if_version: version });
    if (error) refusals.push(error.code);
    else done++;
  }
  return refusals;
}

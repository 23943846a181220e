// Sends numbered messages under retry keys, and prints each outcome once it is confirmed.
import { once } from "node:events";
import { writeSync } from "node:fs";
import { open } from "../../dist/index.js";

const [name, count] = process.argv.slice(2);
writeSync(1, "ready\n");
await once(process.stdin.resume(), "end");

const bus = await open();
await bus.register("sink");
await bus.register(name);
for (let n = 0; n < Number(count); n++) {
  const { id, duplicate } = await bus.as(name).send({ to: ["sink"], body: `${name} ${n}`, retry_key: `key-${n}` });
  writeSync(1, `${JSON.stringify({ id, duplicate })}\n`);
}
await bus.close();

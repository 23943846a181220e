// Sends numbered messages under retry keys until it is killed, and prints each outcome once it is confirmed.
import { writeSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { open } from "../dist/index.js";

const [name, first] = process.argv.slice(2);

async function despiteFullDisk(work) {
  for (;;) {
    try {
      return await work();
    } catch (error) {
      if (!/is full/.test(error.message)) throw error;
      writeSync(1, "full\n");
      await sleep(100);
    }
  }
}

const bus = await despiteFullDisk(open);
for (const agent of ["sink", name]) await despiteFullDisk(() => bus.register(agent));
for (let n = Number(first); ; n++) {
  const { id, duplicate } = await despiteFullDisk(() =>
    bus.as(name).send({ to: "sink", body: `${name} ${n}`, retry_key: `key-${n}` }),
  );
  writeSync(1, `${JSON.stringify({ id, duplicate })}\n`);
}

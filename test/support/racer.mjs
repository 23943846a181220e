// Runs each call that arrives on standard input, and prints its outcome.
import { createInterface } from "node:readline";
import { open } from "../../dist/index.js";

const bus = await open();
const agent = bus.as(process.argv[2]);
for await (const line of createInterface(process.stdin)) {
  const [method, input] = JSON.parse(line);
  console.log(JSON.stringify(await agent[method](input).catch((error) => error)));
}
await bus.close();

// Sends as fast as it can for as long as it is told to, and reports how that went.
import { once } from "node:events";
import { open } from "../dist/index.js";
import { body } from "./text.mjs";

const bus = await open();
const agent = bus.as(process.argv[2]);
await agent.unread();
process.send("ready");
const [milliseconds] = await once(process, "message");

const outcome = { sent: 0, errors: 0, longest: 0 };
for (const end = performance.now() + milliseconds; performance.now() < end; ) {
  const [text, start] = [body(), performance.now()];
  await agent.send({ to: ["sink"], body: text }).then(
    () => outcome.sent++,
    () => outcome.errors++,
  );
  outcome.longest = Math.max(outcome.longest, performance.now() - start);
}
await bus.close();
process.send(outcome, () => process.disconnect());

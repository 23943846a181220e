// Waits for mail again and again, and reports when each wait ended on the clock that processes share.
import { open } from "../dist/index.js";

const agent = (await open()).as(process.argv[2]);
process.send("ready");
for (;;) {
  await agent.wait();
  const arrived = Number(process.hrtime.bigint()) / 1e6;
  await agent.inbox();
  process.send(arrived);
}

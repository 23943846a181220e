import { compare, mailbox } from "./measure.mjs";
import { body } from "./text.mjs";

const AGENTS = Array.from({ length: 10 }, (_, n) => `agent-${n}`);

/** Ten agents write to each other in turn, so each has a tenth of the messages unread. */
async function filled(messages) {
  const { bus } = await mailbox(...AGENTS);
  const clients = AGENTS.map((name) => bus.as(name));
  for (let n = 0; n < messages; n++) await clients[n % 10].send({ to: [AGENTS[(n + 1) % 10]], body: body() });
  return clients[0];
}

export async function run(report) {
  const [small, large] = [await filled(10_000), await filled(100_000)];
  const times = await compare(40, { small: () => small.inbox(), large: () => large.inbox() });
  report("Inbox at 100,000 messages", times.large, "at 10,000", times.small, 1.5);
}

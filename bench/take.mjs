import { compare, mailbox } from "./measure.mjs";
import { body } from "./text.mjs";

const PIECES = 10_000;

export async function run(report) {
  const { bus, cwd } = await mailbox("alice", "bob", "carol");
  const [alice, bob] = [bus.as("alice", { cwd }), bus.as("bob")];
  const text = body();
  const { id } = await alice.request({ to: ["carol"], topic: text });
  for (let piece = 0; piece < PIECES; piece++) {
    await alice.request({ to: ["repo:."], topic: text, any: true, after: [id] });
    await alice.request({ to: ["repo:."], topic: text, any: true });
  }
  const times = await compare(500, {
    send: () => alice.send({ to: ["carol"], body: text }),
    take: async () => void (await bob.take()).taken.id,
  });
  report("Take, beside 10,000 pieces that wait and 10,000 on offer", times.take, "a send", times.send, 3);
}

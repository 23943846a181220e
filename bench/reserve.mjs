import { compare, mailbox } from "./measure.mjs";
import { body } from "./text.mjs";

const LEASES = 1000;
const SHAPES = [
  (n) => `src/module${n}/**/*.ts`,
  (n) => `src/file${n}.ts`,
  (n) => `test/unit${n}/*.{ts,tsx}`,
  (n) => `docs/page${n}`,
];

export async function run(report) {
  const { bus } = await mailbox("alice", "bob");
  const [alice, bob] = [bus.as("alice"), bus.as("bob")];
  for (let n = 0; n < LEASES; n++) await bob.reserve({ paths: [SHAPES[n % SHAPES.length](n)] });
  const text = body();
  const times = await compare(500, {
    send: () => alice.send({ to: ["bob"], body: text }),
    narrow: (round) => alice.reserve({ paths: [`src/new${round}/*.ts`] }),
    wide: (round) => alice.reserve({ paths: [`src/*${round}.md`] }),
    release: () => alice.release(),
  });
  report("Reserve in one folder, beside 1,000 reservations", times.narrow, "a send", times.send, 10);
  report("Reserve a glob that 500 of them could overlap", times.wide, "a send", times.send, 10);
}

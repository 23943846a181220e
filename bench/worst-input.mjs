import { importSources } from "../scripts/import-sources.mjs";
import { compare, mailbox } from "./measure.mjs";
import { body } from "./text.mjs";
import { CASES, HELD, largest, NOT_RUN } from "./worst-input/cases.mjs";

const [MOST_GROWTH, SENDS, SHOWN] = [13, 500, 3];

/** Every text and list of an operation at its limit. Mail goes to someone who exists, so that it is stored. */
function filledCase(name, { fields }, known) {
  const prose = Object.values(fields).filter((field) => JSON.stringify(field).includes("contentMediaType")).length;
  const input = (scale) =>
    Object.fromEntries(
      Object.entries(fields).flatMap(([key, field]) => {
        const value = key in known ? known[key] : largest(field, scale, 900_000 / prose);
        return value === undefined ? [] : [[key, value]];
      }),
    );
  return [name, "every field full", input];
}

export async function run(report) {
  const { OPERATIONS } = await importSources("catalog", 'export * as OPERATIONS from "./src/operations/catalog.ts";');
  const { bus, cwd } = await mailbox("alice", "bob");
  const [alice, director, text] = [bus.as("alice"), bus.as("director", { cwd }), body()];
  const { send } = await compare(SENDS, { send: () => alice.send({ to: ["bob"], body: text }) });
  await bus.as("bob").reserve({ paths: HELD });
  const { id } = await bus.as("bob").send({ to: ["alice"], body: text });

  const mail = { to: ["bob"], reply_to: undefined, reservations: undefined };
  const known = {
    send: mail,
    request: mail,
    handoff: mail,
    reply: { id, outcome: undefined },
    boardWrite: { scope: "", if_version: undefined },
    wait: { timeout_s: 0 },
  };
  const toRun = Object.entries(OPERATIONS).filter(([name]) => !Object.values(NOT_RUN).flat().includes(name));
  const missing = toRun.filter(([name]) => !bus[name]).map(([name]) => name);
  if (missing.length > 0) throw new Error(`These have no case, and no reason in NOT_RUN: ${missing.join(", ")}.`);

  const rows = [];
  for (const [name, what, input] of [
    ...CASES,
    ...toRun.map(([name, each]) => filledCase(name, each, known[name] ?? {})),
  ]) {
    const client = OPERATIONS[name].access === "director" ? director : alice;
    const callWith = (given) => () =>
      client[name](given).catch((error) => {
        if (error.code === "internal") throw new Error(`${name} failed on ${what}.`, { cause: error });
      });
    const { small, large } = await compare(3, { small: callWith(input(0.1)), large: callWith(input(1)) });
    rows.push({ work: `${name}, ${what}`, small, large });
    await alice.release();
  }

  const worst = (figure, target) =>
    rows
      .toSorted((left, right) => figure(right) - figure(left))
      .filter((row, place) => place < SHOWN || figure(row) > target);
  // A call that is quicker than a send is too quick for its ratio to mean anything.
  for (const { work, small, large } of worst((row) => row.large / Math.max(row.small, send), MOST_GROWTH))
    report(`Growth: ${work}`, large, "a tenth of it", Math.max(small, send), MOST_GROWTH);
  // No call holds the lock or the event loop for longer than it lasts.
  for (const { work, large } of worst((row) => row.large / (SENDS * send), 1))
    report(`Longest hold: ${work}`, large, `${SENDS} sends`, SENDS * send, 1);
}

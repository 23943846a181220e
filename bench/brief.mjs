import { connectMcp } from "../scripts/scratch.mjs";
import { mailbox } from "./measure.mjs";

const TASKS = {
  ann: { paths: ["src/cart.ts", "test/cart.test.ts"], reason: "Add discount codes to the cart" },
  ben: { paths: ["src/cart.ts", "src/tax.ts"], reason: "Work out tax for each line" },
  cy: { paths: ["src/cart.ts", "src/money.ts"], reason: "Keep amounts in whole cents" },
};

/** Three agents need one file in turn, settle a question, and hand over the checking. Both forms get the same calls. */
async function exchange({ ann, ben, cy }) {
  await cy("list_agents");
  await ann("reserve", TASKS.ann);
  const places = [
    await ben("reserve", { ...TASKS.ben, queue: true }),
    await cy("reserve", { ...TASKS.cy, queue: true }),
  ];
  const asked = await cy("request", { to: ["ann"], topic: "Will applyDiscount take cents or a float?" });
  await ann("inbox");
  await ann("reply", { id: asked.id, body: "Cents. It rounds half up, and returns the new total." });
  await cy("wait", { request: asked.id });
  await cy("inbox");
  await ann("send", { to: ["ben", "cy"], body: "total() now takes an optional code. Tests pass.", quiet: true });
  await ann("release");
  await ben("wait", { request: places[0].queued.id });
  await ben("inbox");
  await ben("list_reservations");
  await ben("release");
  await cy("wait", { request: places[1].queued.id });
  await cy("inbox");
  await cy("release");
  const handed = await cy("handoff", {
    to: ["ann"],
    objective: "Check discounts with cents",
    state: "All three changes are in",
    verification: "npm test: 41 pass",
    next_action: "Try a code that is worth more than the cart",
  });
  await ann("inbox");
  await ann("ack", { ids: [handed.id] });
  await ann("reply", { id: handed.id, body: "It stops at zero. Done.", outcome: "done" });
  await cy("inbox");
}

async function play(args) {
  const { env, cwd } = await mailbox();
  const spent = { calls: 0, bytes: 0 };
  const servers = [];
  const agents = {};
  for (const name of Object.keys(TASKS)) {
    const server = await connectMcp({ cwd, args, env: { ...env, POSTBOOK_AGENT: name } });
    servers.push(server);
    agents[name] = async (tool, input) => {
      const result = await server.call(tool, input);
      spent.calls++;
      spent.bytes += Buffer.byteLength(JSON.stringify(result));
      return result;
    };
  }
  await exchange(agents);
  const tools = Buffer.byteLength(JSON.stringify(await servers[0].client.listTools()));
  await Promise.all(servers.map(({ close }) => close()));
  return { ...spent, tools };
}

export async function run(report) {
  const [full, brief] = [await play([]), await play(["--brief"])];
  const bytes = (amount) => `${amount.toLocaleString("en")} bytes`;
  report(
    `Brief results of a three-agent job, in ${brief.calls} calls`,
    brief.bytes,
    "in full",
    full.bytes,
    0.35,
    bytes,
  );
  report.limit("The default tools/list", brief.tools, 9000, "bytes");
}

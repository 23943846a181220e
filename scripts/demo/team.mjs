// A small team keeps working in the dashboard until Ctrl-C.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { connectMcp, createScratch } from "../scratch.mjs";
import { program } from "./options.mjs";

const scratch = createScratch();
const { env } = scratch;
const postbook = (...args) => execFileSync(process.execPath, [program, ...args], { env });

const STEP_MILLISECONDS = 2500;
const TEAM = [
  {
    name: "planner",
    repo: "api",
    role: "lead",
    charter: "Split the work up and keep the plan current. Write no code.",
  },
  { name: "backend", repo: "api", role: "builder", charter: "Own the API and its tests." },
  { name: "reviewer", repo: "api", role: "reviewer", charter: "Review every change before it is merged." },
  { name: "frontend", repo: "web", role: "builder", charter: "Own the web client." },
];
const FEATURES = ["refresh tokens", "saved carts", "gift cards", "order history", "address lookup", "refunds"];

export async function show() {
  const stop = new AbortController();
  for (const name of ["SIGINT", "SIGTERM"]) process.on(name, () => stop.abort());
  const server = spawn(process.execPath, [program, "serve", "--port", "0", "--json"], {
    env,
    stdio: ["ignore", "pipe", "inherit"],
  });
  const closed = once(server, "close").then(() => stop.abort());
  const folders = { api: scratch.repository("api", "checkout"), web: scratch.repository("web") };
  const team = {};
  try {
    const [line] = await once(createInterface(server.stdout), "line", { signal: stop.signal });
    for (const { name, repo, role, charter } of TEAM) {
      team[name] = await connectMcp({ program, env: { ...env, POSTBOOK_AGENT: name }, cwd: folders[repo] });
      await team[name].call("set_status", { status: "idle", work_item: "acme/shop#12" });
      postbook("profile", name, "--role", role, "--charter", charter, "--as", "director");
    }
    await team.planner.call("request", {
      to: ["director"],
      topic: "Should a refresh token last 7 days or 30?",
      why: "With 30, people sign in less often. With 7, a stolen token does less harm. I suggest **7**.",
    });
    console.log(
      `A team of ${TEAM.length} is at work. Watch it here, and press Ctrl-C to stop:\n\n  ${JSON.parse(line).url}`,
    );
    for (let round = 0; ; round++) {
      // The first rounds are played at once, so that there is a history to look at.
      const pause = () => sleep(round < 2 ? 0 : STEP_MILLISECONDS, undefined, { signal: stop.signal });
      await buildFeature(team, round, pause);
    }
  } catch (error) {
    // Ctrl-C reaches the agents' processes too, perhaps in the middle of a call.
    if (!stop.signal.aborted) throw error;
  } finally {
    server.kill();
    await Promise.all([closed, ...Object.values(team).map((agent) => agent.close())]);
    scratch.remove();
  }
}

async function buildFeature({ planner, backend, reviewer, frontend }, round, pause) {
  const feature = FEATURES[round % FEATURES.length];
  const slug = feature.replace(" ", "-");
  const files = [`src/${slug}/**`];
  const step = async (agent, tool, input) => {
    await pause();
    await agent.call("inbox");
    return agent.call(tool, input);
  };
  const stage = (index) => ["done", "**in progress**", "to do"][Math.sign(index - (round % FEATURES.length)) + 1];
  const plan = `## Checkout\n\n${FEATURES.map((name, index) => `- ${name}: ${stage(index)}`).join("\n")}`;

  await step(planner, "board_write", { key: "plan", value: plan });
  await planner.call("set_status", { status: "working", task: `Seeing ${feature} through` });
  const asked = await step(planner, "request", { to: ["backend"], topic: `Add the API for ${feature}`, files });
  await step(backend, "set_status", { status: "working", task: `Building the API for ${feature}` });
  await backend.call("reserve", { paths: files, reason: `New routes for ${feature}` });
  await step(reviewer, "reserve", { paths: [`src/${slug}/routes.test.ts`], reason: "Adding edge cases", queue: true });
  await reviewer.call("set_status", { status: "waiting", task: `Reviewing ${feature} next` });
  await step(backend, "board_write", { key: `api/${slug}`, value: `\`POST /${slug}\` returns 201 with an \`id\`.` });
  const handed = await step(backend, "handoff", {
    to: "frontend",
    objective: `Show ${feature} in the web client`,
    completed: [`\`POST /${slug}\` validates and stores`, "Errors use the shared format"],
    state: "The server side is finished; the client does not call it yet",
    verification: `npm test: ${41 + 6 * round} passed`,
    next_action: "Call it from the checkout page",
  });
  await step(frontend, "ack", { ids: [handed.id] });
  await frontend.call("set_status", { status: "working", task: `Showing ${feature} at checkout` });
  await frontend.call("reserve", { paths: ["src/checkout/**"], reason: `Wiring up ${feature}` });
  await step(backend, "release", {});
  await step(reviewer, "send", {
    to: ["backend"],
    subject: `Review of ${feature}`,
    body: "Looks good. I added two edge cases.",
  });
  await step(reviewer, "release", {});
  await reviewer.call("set_status", { status: "idle", task: `Reviewed ${feature}` });
  await step(frontend, "reply", { id: handed.id, outcome: "done", body: "It is on the checkout page, with tests." });
  await frontend.call("release", {});
  await step(backend, "reply", { id: asked.id, body: `The API for ${feature} is reviewed and in use.` });
}

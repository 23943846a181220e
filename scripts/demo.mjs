// Two real MCP clients, in separate processes and repositories, hand work over. Nothing outside a scratch folder is touched.
// With --dashboard, a small team keeps working in the dashboard until Ctrl-C.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { styleText } from "node:util";
import { connectMcp, createScratch, POSTBOOK } from "./scratch.mjs";

const scratch = createScratch();
const { env } = scratch;
const styled = (format, text) => (process.stdout.isTTY ? styleText(format, text) : text);
const scene = (text) => console.log(`\n${styled("bold", text)}`);
const says = (who, text) => console.log(`  ${styled("cyan", who.padEnd(4))} ${text}`);
const postbook = (...args) => execFileSync(process.execPath, [POSTBOOK, ...args], { env, encoding: "utf8" });
const shows = (...args) =>
  console.log(`\n${`$ postbook ${args.join(" ")}\n${postbook(...args)}`.trimEnd().replace(/^(?=.)/gm, "  ")}`);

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

await (process.argv.includes("--dashboard") ? showTeamLive() : showHandoff());

async function showHandoff() {
  const api = await connectMcp({ env, cwd: scratch.repository("api", "token-refresh") });
  const web = await connectMcp({ env, cwd: scratch.repository("web") });
  try {
    scene("1. Two agents start in two repositories. Nobody has set anything up.");
    for (const agent of [api, web]) {
      const { name } = (await agent.call("whoami")).agent;
      says(name, `whoami: I am ${name}.`);
    }
    await api.call("set_status", { status: "working", task: "Token refresh", work_item: "acme/api#12" });
    const peers = (await api.call("list_agents")).agents.filter(({ name }) => name !== "api");
    says("api", `list_agents: I can write to ${peers.map(({ name }) => name).join(", ")}.`);
    shows("agents");

    scene("2. web waits for mail. api hands work over, and waits for the outcome.");
    const mail = web.call("wait");
    const { id } = await api.call("handoff", {
      to: peers[0].name,
      objective: "Keep users signed in with refresh tokens",
      completed: ["POST /refresh rotates the token", "Old tokens are revoked"],
      state: "The server side is finished; the web client does not call it yet",
      files: ["src/auth.ts: the new /refresh route", "src/tokens.ts: rotation and revocation"],
      verification: "npm test: 41 passed",
      next_action: "On a 401, call /refresh once and retry",
    });
    const outcome = api.call("wait", { request: id });
    const [arrived] = (await mail).messages;
    says("web", `wait: a ${arrived.type} from ${arrived.from}, "${arrived.subject}".`);

    scene("3. web reads it, accepts it, and reports when it is done.");
    const [handoff] = (await web.call("inbox")).messages;
    says("web", `inbox: it was written on ${handoff.checkout.branch} at ${handoff.checkout.head.slice(0, 7)}.`);
    says("web", `ack: the handoff is ${(await web.call("ack", { ids: [id] })).work[0].status}.`);
    const done = await web.call("reply", {
      id,
      outcome: "done",
      body: "The client now retries once after refreshToken().",
    });
    says("web", `reply: the handoff is ${done.work.status}.`);

    scene("4. api's wait ends. It reads the answer and acknowledges it.");
    const [answer] = (await api.call("read", { id: (await outcome).messages[0].id })).messages;
    says("api", `read: "${answer.body}"`);
    says("api", `ack: ${(await api.call("ack", { ids: [answer.id] })).unread} unread.`);
    shows("thread", id.slice(-8), "--as", "director");

    scene("5. Every projection is thrown away and rebuilt from the log, while both agents are connected.");
    const views = async () => [
      await api.call("read", { id, thread: true }),
      await web.call("inbox", { all: true }),
      await web.call("search", { query: "token" }),
      await web.call("list_agents"),
    ];
    const before = await views();
    shows("replay");
    assert.deepEqual(await views(), before);
    shows("verify");
    console.log("\n  The thread, the inbox, a search and the roster are exactly as they were.");
  } finally {
    await Promise.all([api.close(), web.close()]);
    scratch.remove();
  }
}

async function showTeamLive() {
  const stop = new AbortController();
  for (const name of ["SIGINT", "SIGTERM"]) process.on(name, () => stop.abort());
  const server = spawn(process.execPath, [POSTBOOK, "serve", "--port", "0", "--json"], {
    env,
    stdio: ["ignore", "pipe", "inherit"],
  });
  const closed = once(server, "close").then(() => stop.abort());
  const folders = { api: scratch.repository("api", "checkout"), web: scratch.repository("web") };
  const team = {};
  try {
    const [line] = await once(createInterface(server.stdout), "line", { signal: stop.signal });
    for (const { name, repo, role, charter } of TEAM) {
      team[name] = await connectMcp({ env: { ...env, POSTBOOK_AGENT: name }, cwd: folders[repo] });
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

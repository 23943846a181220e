// Two real MCP clients, in separate processes and repositories, hand work over.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { styleText } from "node:util";
import { connectMcp, createScratch } from "../scratch.mjs";
import { program } from "./options.mjs";

const scratch = createScratch();
const { env } = scratch;
const styled = (format, text) => (process.stdout.isTTY ? styleText(format, text) : text);
const scene = (text) => console.log(`\n${styled("bold", text)}`);
const says = (who, text) => console.log(`  ${styled("cyan", who.padEnd(4))} ${text}`);
const postbook = (...args) => execFileSync(process.execPath, [program, ...args], { env, encoding: "utf8" });
const shows = (...args) =>
  console.log(`\n${`$ postbook ${args.join(" ")}\n${postbook(...args)}`.trimEnd().replace(/^(?=.)/gm, "  ")}`);

export async function show() {
  const api = await connectMcp({ program, env, cwd: scratch.repository("api", "token-refresh") });
  const web = await connectMcp({ program, env, cwd: scratch.repository("web") });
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

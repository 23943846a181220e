import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { inject, onTestFinished } from "vitest";
import { connectClient } from "../../scripts/scratch.mjs";
import { readingBriefly } from "./brief.js";
import { sandbox } from "./sandbox.js";
import { serve } from "./server.js";

const camelCase = (name) => name.replace(/_(.)/g, (_, letter) => letter.toUpperCase());

/** For each operation: the command, the fields that are its arguments, and the options with other names. */
const COMMANDS = {
  whoami: ["whoami"],
  set_status: ["status", "status"],
  list_agents: ["agents"],
  send: ["send", "to", "body"],
  reply: ["reply", "id", "body"],
  request: ["request", "to", "topic"],
  handoff: ["handoff", "to"],
  inbox: ["inbox"],
  read: ["read", "id"],
  ack: ["ack", "ids"],
  wait: ["wait"],
  take: ["take", "id"],
  search: ["search", "query"],
  reserve: ["reserve", "paths"],
  release: ["release", "paths"],
  list_reservations: ["reservations", "paths"],
  board_write: ["board write", "key", "value"],
  board_read: ["board read", "key"],
  board_watch: ["board watch", "keys"],
};
const OPTION_NAMES = { reply_to: "re", timeout_s: "timeout", ttl_s: "ttl" };

function commandOf(operation, input) {
  if (input.thread) return ["thread", "id"];
  if (input.history) return ["board history", "key"];
  if (input.delete) return ["board delete", "key"];
  return operation === "board_read" && !input.key ? ["board list", "prefix"] : COMMANDS[operation];
}

function commandLine(operation, whole) {
  const { thread, history, delete: _, ...input } = whole;
  const [command, ...positional] = commandOf(operation, whole);
  const options = Object.entries(input)
    .filter(([name]) => !positional.includes(name))
    .flatMap(([name, value]) =>
      [value]
        .flat()
        .map((item) => `--${OPTION_NAMES[name] ?? name.replaceAll("_", "-")}${item === true ? "" : `=${item}`}`),
    );
  const values = positional.flatMap((name) => (name === "to" ? [input.to].flat().join(",") : (input[name] ?? [])));
  return [...command.split(" "), ...options, "--", ...values];
}

export const BRIEF = "brief mcp";

const CONNECT = {
  library: async (_box, bus, name, cwd) => {
    await bus.register(name, { cwd });
    return (operation, input) => bus.as(name, { cwd })[camelCase(operation)](input);
  },
  cli: async (box, _bus, name, cwd) => {
    const options = { cwd, env: { POSTBOOK_AGENT: name } };
    await box.json(["whoami"], options);
    return (operation, input = {}) => box.json(commandLine(operation, input), options);
  },
  mcp: async (box, _bus, name, cwd) => (await box.mcp({ cwd, env: { POSTBOOK_AGENT: name } })).call,
  [BRIEF]: async (box, _bus, name, cwd) =>
    readingBriefly((await box.mcp({ cwd, args: ["--brief"], env: { POSTBOOK_AGENT: name } })).call, name),
  http: async (box, bus, name, cwd) => {
    const { server, token } = await overHttp(box, bus, name, cwd);
    return (operation, input = {}) => server.call(token, `POST /${operation.replaceAll("_", "-")}`, input);
  },
  "mcp over http": async (box, bus, name, cwd) => {
    const { server, token } = await overHttp(box, bus, name, cwd);
    const requestInit = { headers: { authorization: `Bearer ${token}` } };
    const { call, close } = await connectClient(
      new StreamableHTTPClientTransport(new URL("/mcp", server.origin), { requestInit }),
    );
    onTestFinished(close);
    return call;
  },
};

async function overHttp(box, bus, name, cwd) {
  box.server ??= serve(box);
  return { server: await box.server, token: (await bus.registerSession({ name, repo: cwd })).token };
}

export const SURFACES = inject("surfaces") ?? Object.keys(CONNECT);

/** alice and carol work in the repository api, and bob in web. Each is a function that calls an operation. */
export async function team(surface) {
  const box = sandbox();
  const bus = await box.bus();
  const [api, web] = [box.repository("api"), box.repository("web")];
  const join = (name, cwd) => CONNECT[surface](box, bus, name, cwd);
  const [alice, bob, carol] = await Promise.all([join("alice", api), join("bob", web), join("carol", api)]);
  const head = async () => (await bus.log({ limit: 1 })).position;
  return { box, bus, api, web, join, alice, bob, carol, director: bus.as("director"), head };
}

import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { launcherPath } from "../../harnesses/setup/launcher.js";
import { readConfig } from "../../harnesses/setup/plan.js";
import type { DriverOutlet, Engine, LaunchSpec } from "./engine.js";
import { EngineClient, readEvents } from "./engine-client.js";
import { linkTheRest, writeOwn } from "./own-files.js";

interface ReasonixEvent {
  kind: string;
  text?: string;
  err?: string;
  tool?: { name: string; partial?: boolean };
  approval?: { tool: string; subject?: string };
}

function serverTable({ home, tools }: LaunchSpec): string {
  const args = JSON.stringify(["mcp", "--tools", tools.join(",")]);
  return `\n[[plugins]]\nname = "postbook"\ncommand = ${JSON.stringify(launcherPath(home))}\nargs = ${args}\n`;
}

function relay({ kind, text, err, tool, approval }: ReasonixEvent, { show, report }: DriverOutlet, page: string): void {
  if (kind === "turn_started" || kind === "tool_result") report("busy");
  if ((kind === "message" || kind === "notice") && text) show(text);
  if (kind === "tool_dispatch" && !tool?.partial) show(`→ ${tool?.name}`);
  if (kind === "approval_request" || kind === "ask_request") {
    report("asking");
    show(`It asks ${approval ? `to use ${approval.tool} ${approval.subject ?? ""}` : "a question"}. Answer at ${page}`);
  }
  if (kind === "turn_done") {
    report("idle");
    show(err ? `The turn failed: ${err}` : "The turn is done.");
  }
}

/** It takes no extra configuration file, so it gets a home of its own that mirrors the user's. */
export const reasonix: Engine = {
  command: "reasonix",
  variables: [],

  prepare(spec) {
    const users = process.env.REASONIX_HOME || join(homedir(), ".reasonix");
    const config = readConfig(join(users, "config.toml")) + serverTable(spec);
    const own = dirname(writeOwn(spec, "home/config.toml", config));
    linkTheRest(users, own);
    // Without a token, anyone on this machine could give it orders.
    const token = writeOwn(spec, "token", randomBytes(32).toString("hex"));
    return {
      args: ["serve", "--addr", `127.0.0.1:${spec.port}`, "--no-open", "--auth", "token", "--token-file", token],
      env: { REASONIX_HOME: own },
    };
  },

  async connect(spec, outlet) {
    const token = join(spec.folder, "token");
    const client = new EngineClient(spec.port, outlet.signal, {
      cookie: `reasonix_token=${readFileSync(token, "utf8")}`,
    });
    await client.untilAnswering("/status");
    if (spec.skipsPermissions) await client.request("/tool-approval-mode", { mode: "yolo" });
    const page = `${client.origin}/?token=TOKEN, with the token in ${token}`;
    const events = await client.request("/events");
    return {
      lost: readEvents<ReasonixEvent>(events, (event) => relay(event, outlet, page)),
      submit: async (input) => void (await client.request("/submit", { input })),
    };
  },
};

import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { APPROVED_TOOLS } from "../approved-tools.js";
import type { DriverOutlet, Engine, LaunchSpec } from "../launch/engine.js";
import { EngineClient, readEvents } from "../launch/engine-client.js";
import { linkTheRest, writeOwn } from "../launch/own-files.js";
import { launcherPath } from "../setup/launcher.js";
import { readConfig } from "../setup/plan.js";
import { mcpArguments } from "../setup/setup.js";
import { TomlFile } from "../setup/toml-file.js";
import { turnError } from "../turn-error.js";

/** It shows the model no MCP tool until it is asked for one. */
const WHERE_TOOLS_ARE = "Postbook's tools are reached with use_capability, such as mcp-tool:postbook/inbox.";

interface ReasonixEvent {
  kind: string;
  text?: string;
  err?: string;
  tool?: { name: string; partial?: boolean };
  approval?: { tool: string; subject?: string };
}

function configOf(users: string, spec: LaunchSpec): string {
  const file = new TomlFile(readConfig(users), users);
  const rules = APPROVED_TOOLS.map((tool) => `mcp__postbook__${tool}`);
  file.set(["permissions"], "allow", [...(file.get<string[]>(["permissions", "allow"]) ?? []), ...rules]);
  const [command, args] = [launcherPath(spec.home), mcpArguments(spec)].map((value) => JSON.stringify(value));
  return `${file.text}\n[[plugins]]\nname = "postbook"\ncommand = ${command}\nargs = ${args}\n`;
}

function passOn({ kind, text, err, tool, approval }: ReasonixEvent, { show, report }: DriverOutlet): void {
  if (kind === "turn_started" || kind === "tool_result") report("busy");
  if ((kind === "message" || kind === "notice") && text) show(text);
  if (kind === "tool_dispatch" && !tool?.partial) show(`→ ${tool?.name}`);
  if (kind === "approval_request" || kind === "ask_request") {
    report("asking");
    show(
      `It asks ${approval ? `to use ${approval.tool} ${approval.subject ?? ""}` : "a question"}. Answer at the link above.`,
    );
  }
  if (kind === "turn_done") {
    if (err) report("failed", turnError(err));
    else report("idle");
    show(err ? `The turn failed: ${err}` : "The turn is done.");
  }
}

/** It takes no extra configuration file, so it gets a home of its own that mirrors the user's. */
export const engine: Engine = {
  command: "reasonix",
  variables: [],

  prepare(spec) {
    const users = process.env.REASONIX_HOME || join(homedir(), ".reasonix");
    const own = dirname(writeOwn(spec, "home/config.toml", configOf(join(users, "config.toml"), spec)));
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
    if (spec.skipsPermissions) await client.request("/tool-approval-mode", { mode: "danger-full-access" });
    const events = await client.request("/events");
    return {
      lost: readEvents<ReasonixEvent>(events, (event) => passOn(event, outlet)),
      submit: async (input) => void (await client.request("/submit", { input: `${input} ${WHERE_TOOLS_ARE}` })),
    };
  },
};

import { loadSettings } from "../../settings.js";
import type { Engine } from "../launch/engine.js";
import { EngineClient, readEvents } from "../launch/engine-client.js";
import { childEnvironment } from "../launch/environment.js";
import { writeOwn } from "../launch/own-files.js";
import { launcherPath } from "../setup/launcher.js";
import { mcpArguments } from "../setup/setup.js";
import { turnError } from "../turn-error.js";

interface Element {
  type?: string;
  content?: unknown;
  toolName?: unknown;
  children?: Element[];
}

interface ZuluEvent {
  type?: string;
  conversationInfo?: { id?: string; status?: string };
  elements?: Element[];
}

function linesOf({ type, content, toolName, children = [] }: Element): string[] {
  if (type === "TEXT" && typeof content === "string") return [content];
  return type === "TOOL" ? [`→ ${toolName ?? "a tool"}`] : children.flatMap(linesOf);
}

/** Written from a description of its protocol, and run only against a stand-in. */
export const engine: Engine = {
  command: "zulu",
  variables: [],

  prepare(spec) {
    const postbook = { command: launcherPath(spec.home), args: mcpArguments(spec) };
    writeOwn(spec, ".comate/mcp.json", JSON.stringify({ mcpServers: { postbook } }));
    // There is one server for each HOME.
    return { args: ["serve", "--port", String(spec.port)], env: { HOME: spec.folder } };
  },

  async connect({ port, cwd, home }, { signal, show, report }) {
    const client = new EngineClient(port, signal);
    await client.untilAnswering("/health");
    // Like any other variable, these are passed on only if the user has listed them.
    const { ZULU_LICENSE: license, ZULU_MODEL: model } = childEnvironment([], loadSettings(home).settings);
    let conversationId: string | undefined;

    async function follow(turn: Response): Promise<void> {
      let status: string | undefined;
      await readEvents<ZuluEvent>(turn, ({ conversationInfo, elements = [] }) => {
        conversationId = conversationInfo?.id ?? conversationId;
        status = conversationInfo?.status ?? status;
        for (const line of elements.flatMap(linesOf)) show(line);
        if (conversationInfo?.status === "Completed") report("idle");
      });
      show(status === "Completed" ? "The turn is done." : `The turn ended as ${status ?? "unknown"}.`);
      if (status !== "Completed") report("failed", turnError(`the turn ended as ${status ?? "unknown"}`));
    }

    return {
      async submit(query) {
        const body = { license, model, query, cwd, conversationId, mode: "Agent", display: "event-stream" };
        const turn = await client.request("/session", body);
        report("busy");
        void follow(turn);
      },
    };
  },
};

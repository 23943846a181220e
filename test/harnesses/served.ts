import { once } from "node:events";
import { expect, onTestFailed, onTestFinished } from "vitest";
import { sandbox } from "../support/sandbox.js";
import { terminal } from "../support/terminal.js";
import { stageFor } from "./rig/index.js";

export const SLOW = { timeout: 60_000 };

/** A scratch user with the repository shop, whose server and all that it launches see only the scripted model. */
export async function served() {
  const box = sandbox();
  const cwd = box.repository("shop");
  const stage = await stageFor(box);
  const bus = await box.bus({ agents: ["alice"], cwd });
  const variables = {};
  const launchOf = async (name) =>
    (await bus.listLaunches({ all: true })).launches.findLast(({ agent }) => agent === name);

  async function cli(...args) {
    const { stdout, stderr, status } = await stage.run("postbook", ["--json", ...args], { cwd });
    if (status !== 0) throw new Error(stderr);
    return JSON.parse(stdout);
  }

  return {
    box,
    cwd,
    stage,
    bus,
    cli,
    launchOf,
    variables,
    alice: bus.as("alice"),
    reaches: (name, expected) => expect.poll(() => launchOf(name), SLOW).toMatchObject(expected),

    harness(name, folder = cwd) {
      const harness = stage.harness(name, { cwd: folder });
      Object.assign(variables, harness.asDefault());
      return harness;
    },

    async serve() {
      await cli("config", "launch.env", Object.keys(variables).join(","));
      const [nsenter, ...flags] = stage.enter;
      const env = { ...stage.env, ...variables };
      await once(box.start(nsenter, [...flags, "postbook", "serve", "--port", "0", "--json"], { env }).stdout, "data");
    },

    /** `postbook attach` in a real terminal. A failing test prints what it last showed. */
    attach(name) {
      const command = ["postbook", "attach", name];
      const { tmux, screen } = terminal(box, { via: stage.enter, env: stage.env, command });
      tmux("set-option", "-g", "remain-on-exit", "on");
      let last = "";
      onTestFinished(() => {
        last = screen();
      });
      onTestFailed(() => console.error(`${name}'s terminal:\n${last.trimEnd()}`));
      return { screen, tmux, press: (...keys) => void tmux("send-keys", ...keys) };
    },
  };
}

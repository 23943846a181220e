import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import WebSocket from "ws";
import { processInfo } from "../../src/machine/processes.js";
import { sandbox } from "../support/sandbox.js";
import { serve } from "../support/server.js";

/** Stands for an engine: the first line of its task is a shell command. The real ones are in test/harnesses. */
const STAND_IN = `#!/bin/sh
task=$(postbook inbox --json | node -p 'JSON.parse(require("fs").readFileSync(0)).messages.at(-1).body.split("\\n")[0]')
eval "$task"
`;

export const isRunning = (pid) => processInfo(pid) !== undefined;

/** A server, a repository with a commit, and a stand-in for the engine pi. */
export async function swarmStage({ env } = {}) {
  const box = sandbox();
  const cwd = box.repository("shop");
  writeFileSync(join(box.root, "bin/pi"), STAND_IN, { mode: 0o755 });
  const bus = await box.bus();
  const director = bus.as("director", { cwd });
  const stage = {
    box,
    bus,
    cwd,
    director,
    async startServer() {
      const server = await serve(box, { env });
      onTestFinished(() => server.stop());
      stage.server = server;
    },
    cli: (...args) => box.json(args, { cwd }),
    launchOf: async (name) => (await bus.listLaunches({ all: true })).launches.findLast(({ agent }) => agent === name),
    async reaches(name, expected) {
      await expect.poll(() => stage.launchOf(name)).toMatchObject(expected);
      return stage.launchOf(name);
    },
    /** An orchestrator that does nothing itself, so that the test can act as it. */
    async orchestrator(...flags) {
      const { launch } = await stage.cli("swarm", "start", "sleep 600", "--harness", "pi", ...flags);
      const lead = bus.as(launch.agent, { cwd: launch.cwd });
      const dispatch = async (name, task, more) =>
        (await lead.dispatch({ role: "backend", engine: "pi", name, task, ...more })).worker;
      return { launch, lead, dispatch };
    },
    viewer(id, options = { headers: { authorization: `Bearer ${stage.server.key}` } }) {
      const socket = new WebSocket(`${stage.server.origin}/api/v1/terminals/${id}`, options);
      let shown = "";
      socket.on("message", (data, isBinary) => {
        if (isBinary) shown += data;
      });
      onTestFinished(() => socket.on("error", () => {}).terminate());
      return Object.assign(socket, { shown: () => shown, tell: (message) => socket.send(JSON.stringify(message)) });
    },
  };
  await stage.startServer();
  return stage;
}

import { once } from "node:events";
import { existsSync, mkdirSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { delimiter, dirname, join, resolve } from "node:path";
import type { IPty } from "@lydell/node-pty";
import { ENGINE_CATALOG } from "../harnesses/catalog.js";
import type { Engine, LaunchSpec } from "../harnesses/launch/engine.js";
import { childEnvironment } from "../harnesses/launch/environment.js";
import { writeLauncher } from "../harnesses/setup/launcher.js";
import { isOnPath } from "../machine/programs.js";
import { ORCHESTRATOR } from "../operations/swarm/roles.js";
import { LAUNCH_PROMPT, RESUME_PROMPT } from "../operations/wake/words.js";
import type { Launch } from "../projections/launches.js";
import { defaultToolGroups, loadSettings } from "../settings.js";
import { markingCommand } from "./launch-marks.js";
import { START_SIZE } from "./terminal.js";

/** The program waits for a line, so that it runs only once the log says whose process this is. */
const GATE = 'read -r _ && exec "$@"';

export interface Spawned {
  pty: IPty;
  engine: Engine | undefined;
  spec: LaunchSpec;
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

/** It is native, and a server that launches nothing does without it. */
async function loadTerminalDriver(): Promise<typeof import("@lydell/node-pty")> {
  try {
    return await import("@lydell/node-pty");
  } catch (cause) {
    const remedy = "install Postbook again with --include=optional, then run `postbook serve --stop`";
    throw new Error(`the terminal driver for ${process.platform}-${process.arch} does not load; ${remedy}`, { cause });
  }
}

/** Throws with the reason if it cannot be started. */
export async function spawnLaunch(launch: Launch, name: string, words: string[], home: string): Promise<Spawned> {
  const { id, cwd, role, has_task, skips_permissions, conversation } = launch;
  const engine = launch.engine ? ENGINE_CATALOG[launch.engine] : undefined;
  const [program = "", ...rest] = engine ? [engine.command, ...words] : words;
  if (!existsSync(cwd)) throw new Error(`the folder ${cwd} is gone`);
  if (program.includes("/") ? !existsSync(resolve(cwd, program)) : !program || !isOnPath(program)) {
    throw new Error(`${program || "its command"} is not on the server's path`);
  }
  const launcher = writeLauncher(home);
  const spec: LaunchSpec = {
    cwd,
    home,
    folder: join(home, "launches", id),
    tools: [...defaultToolGroups(home), ...(role === ORCHESTRATOR ? ["swarm"] : [])],
    prompt: has_task ? LAUNCH_PROMPT : undefined,
    skipsPermissions: skips_permissions,
    port: engine?.connect ? await freePort() : 0,
  };
  mkdirSync(spec.folder, { recursive: true, mode: 0o700 });
  const { args = [], env: own = {} } = engine?.prepare(spec) ?? {};
  const resuming = (conversation && engine?.resume?.(conversation, RESUME_PROMPT, spec)) || [];
  const common = childEnvironment(engine?.variables ?? [], loadSettings(home).settings);
  const PATH = [common.PATH, dirname(launcher)].join(delimiter);
  const env = { ...common, PATH, ...own, POSTBOOK_HOME: home, POSTBOOK_AGENT: name, POSTBOOK_LAUNCH: id };
  const { spawn } = await loadTerminalDriver();
  return {
    pty: spawn(
      "/bin/sh",
      ["-c", `${markingCommand(id)}; ${GATE}`, "postbook-launch", program, ...resuming, ...args, ...rest],
      {
        ...START_SIZE,
        cwd,
        env,
      },
    ),
    engine,
    spec,
  };
}

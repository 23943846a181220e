import { spawn } from "node:child_process";
import { once } from "node:events";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import Database from "better-sqlite3";
import { onTestFinished } from "vitest";
import { connectMcp, createScratch, POSTBOOK } from "../../scripts/scratch.mjs";
import { Dispatcher } from "../../src/bus/dispatcher.js";
import { busOn } from "../../src/bus/open.js";
import { useTestedBackend } from "./backends.js";

export const LIBRARY = new URL("../../dist/index.js", import.meta.url).href;

/** A scratch home, with every way to reach it. All that it starts ends with the test. */
export function sandbox() {
  const scratch = createScratch();
  onTestFinished(scratch.remove);
  symlinkSync(POSTBOOK, join(scratch.folder("bin"), "postbook"));
  scratch.env.PATH = `${join(scratch.root, "bin")}:${scratch.env.PATH}`;

  useTestedBackend(scratch);

  /** Detached, so that it does not have the terminal that the tests were started in. */
  function start(command, args, { env, cwd = scratch.root } = {}) {
    const child = spawn(command, args, { cwd, env: { ...scratch.env, ...env }, detached: true });
    child.stdin.on("error", () => {});
    const closed = once(child, "close");
    onTestFinished(async () => {
      if (child.exitCode === null && child.signalCode === null) process.kill(-child.pid, "SIGKILL");
      await closed;
    });
    return Object.assign(child, { closed });
  }

  async function run(command, args, { input = "", ...options } = {}) {
    const child = start(command, args, options);
    child.stdin.end(input);
    const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), child.closed]);
    return { status, stdout, stderr };
  }

  const cli = (args, options) => run(process.execPath, [box.program, ...args], options);

  const box = {
    ...scratch,
    program: POSTBOOK,
    store: join(scratch.home, "postbook.db"),
    start,
    run,
    cli,
    shell: (script, options) => run("bash", ["-c", script], options),

    /** As a user whom a file's mode binds, also when the tests run as root. */
    unprivileged(args, options) {
      const dropping = process.getuid() === 0 ? ["setpriv", "--bounding-set=-dac_override"] : [];
      return run("env", [...dropping, process.execPath, box.program, ...args], options);
    },

    async json(args, options) {
      const { stdout, stderr } = await cli(["--json", ...args], options);
      if (stdout) return JSON.parse(stdout);
      const { error } = JSON.parse(stderr);
      throw Object.assign(new Error(error.message), error);
    },

    async mcp({ env, cwd = scratch.root, ...options } = {}) {
      const server = await connectMcp({ ...options, program: box.program, cwd, env: { ...scratch.env, ...env } });
      onTestFinished(server.close);
      return server;
    },

    async bus({ agents = [], cwd = scratch.root, clock } = {}) {
      const door = await Dispatcher.open({ home: scratch.home, clock });
      const bus = busOn(door);
      onTestFinished(bus.close);
      for (const name of agents) await bus.register(name, { cwd });
      return Object.assign(bus, { door });
    },

    database() {
      const database = new Database(join(scratch.home, "postbook.db"));
      onTestFinished(() => database.close());
      return database;
    },
  };
  return box;
}

/** The error that a call is refused with. */
export async function refusal(call) {
  const [outcome] = await Promise.allSettled([call]);
  if (outcome.status === "fulfilled") throw new Error(`It was not refused: ${JSON.stringify(outcome.value)}`);
  const { code, message, hint } = outcome.reason;
  return { code, message, hint };
}

export function fakeClock(start = "2026-03-01T09:00:00Z") {
  let now = Date.parse(start);
  const advance = (seconds) => {
    now += seconds * 1000;
  };
  return Object.assign(() => now, { advance });
}

export const HANDOFF = {
  objective: "Refresh tokens",
  state: "Endpoint done",
  verification: "41 tests pass",
  next_action: "Call it from the client",
};

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { SYSTEM_ACTOR } from "../../src/bus/caller.js";
import { Dispatcher } from "../../src/bus/dispatcher.js";
import * as OPERATIONS from "../../src/operations/catalog.js";

export const AGENTS = ["ann", "ben", "cy", "dee", "eve"];

/** Mulberry32, so that a seed is the whole of a run. */
function seeded(seed) {
  let state = seed;
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
}

class Crash extends Error {}

/** A real store, with a clock, git and a process table that the seed controls. */
export class World {
  now = Date.parse("2026-03-01T09:00:00Z");
  /** What callers have been told is stored, by its unique text. */
  confirmed = new Map();
  sessions = new Map();
  dead = new Set();
  ids = [];
  /** How far each session has been handed notices, and how far each agent's model has then had a turn that ended well. */
  noticed = new Map();
  chances = new Map();
  /** The sessions that have no fixed name, and the agent that each conversation has made its own. */
  visitors = [];
  owners = new Map();
  conversations = new Map();
  dismissed = new Set();
  serial = 0;

  constructor(seed, home, plant) {
    Object.assign(this, { home, plant, random: seeded(seed) });
    writeFileSync(join(home, "config.json"), '{"notify.desktop": false, "wake.budget": 3}');
  }

  pick = (items) => items[Math.floor(this.random() * items.length)];
  chance = (share) => this.random() < share;

  async open() {
    const place = { cwd: "/simulated", worktree: "/simulated", branch: "main", head: null, repositoryName: "shop" };
    const machine = {
      locate: async () => ({ ...place, aliases: ["folder:shop", ...(this.serial > 20 ? ["remote:shop"] : [])] }),
      livenessOf: (process) => (this.dead.has(process?.pid) ? "dead" : "alive"),
    };
    this.door = await Dispatcher.open({ home: this.home, clock: () => this.now, machine });
    // The crashes here are of processes. The torture script has real disks.
    this.door.runtime.store.connection.database.pragma("synchronous = OFF");
    this.plant?.(this.door.runtime);
  }

  callerOf(name) {
    if (name === "director") return { surface: "cli", cwd: "/simulated", isInteractive: () => true };
    if (name.key)
      return {
        surface: "hook",
        cwd: "/simulated",
        session: name,
        activity: { waker: { path: "plugin", process: name.process } },
      };
    if (!this.sessions.has(name)) this.sessions.set(name, ++this.serial);
    const process = { boot: "b", namespace: "n", pid: this.sessions.get(name), started: "0" };
    const session = {
      harness: "pi",
      key: `pi:${process.pid}`,
      process,
      conversation: this.conversations.get(process.pid) ?? `c${process.pid}`,
    };
    return {
      surface: "hook",
      fixedName: name,
      cwd: "/simulated",
      session,
      activity: { waker: { path: "plugin", process } },
    };
  }

  kill(name) {
    this.dead.add(this.sessions.get(name));
    this.sessions.delete(name);
  }

  /** Undefined for a refusal. A fault in Postbook itself ends the run. */
  async call(name, operation, input = {}, report = {}) {
    const caller = this.callerOf(name);
    try {
      return await this.door.call(OPERATIONS[operation], input, {
        ...caller,
        activity: { ...caller.activity, ...report },
      });
    } catch (error) {
      if (error.cause instanceof Crash) throw error.cause;
      if (/^(internal|store_)/.test(error.code)) throw error.cause ?? error;
      return undefined;
    }
  }

  /** What the hook says of its session's state may never be stored, and nobody is told. */
  async hook(name, moment, report, isDropped = false) {
    const { store } = this.door.runtime;
    if (isDropped) store.note = async () => {};
    return this.call(name, "checkIn", { moment, wakes: true, budget: 3 }, report).finally(() => delete store.note);
  }

  /** A step that Postbook takes by itself. */
  async apply(operation, input, id = SYSTEM_ACTOR.id) {
    const { runtime } = this.door;
    return runtime.apply(operation, input, {
      actor: { ...SYSTEM_ACTOR, id },
      place: await runtime.locate("/simulated"),
    });
  }

  /** The process may die at any statement, before or after its commit. It then starts again, and retries under the same key. */
  async callSurely(name, operation, input) {
    const keyed = { ...input, retry_key: `key-${++this.serial}` };
    if (!this.chance(0.15)) return this.call(name, operation, keyed);
    const { connection } = this.door.runtime.store;
    const run = connection.run.bind(connection);
    let statements = Math.floor(this.random() * 30);
    connection.run = (sql, ...values) => {
      if (sql !== "ROLLBACK" && statements-- <= 0) throw new Crash();
      return run(sql, ...values);
    };
    await this.call(name, operation, keyed).catch((error) => {
      if (!(error instanceof Crash)) throw error;
    });
    await this.door.close();
    await this.open();
    return this.call(name, operation, keyed);
  }
}

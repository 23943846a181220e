import { rmSync } from "node:fs";
import type { Door } from "../bus/door.js";
import type { LaunchEnd } from "../events/catalog.js";
import {
  type LocalProcess,
  localProcess,
  type ProcessInfo,
  processInfo,
  processKey,
  programOf,
  thisProcess,
} from "../machine/processes.js";
import { TERMINAL } from "../operations/sessions/seat.js";
import { launchOrder } from "../operations/swarm/supervising.js";
import { recordExit, recordStart } from "../operations/swarm/supervision.js";
import type { Launch } from "../projections/launches.js";
import { drive } from "./drive.js";
import { endLaunches } from "./process-tree.js";
import { Recording } from "./recordings.js";
import { spawnLaunch } from "./spawn-launch.js";
import { START_SIZE, Terminal } from "./terminal.js";
import { wakeByKeys } from "./wake-by-keys.js";

/** One launch, from its start until its last process has gone and its end is in the log. */
export class Child {
  terminal: Terminal | undefined;
  process: LocalProcess | undefined;
  /** What has been seen to descend from it. Once it has died, its orphans could no longer be told from strangers. */
  family: LocalProcess[] = [];
  /** False while an engine that is driven over HTTP has yet to answer. */
  isUp = false;
  readonly done: Promise<void>;
  private ending: { cause: LaunchEnd; why: string } | undefined;
  private stopping: Promise<unknown> | undefined;

  constructor(
    private readonly launch: Launch,
    private readonly door: Door,
  ) {
    this.done = this.live();
  }

  private async live(): Promise<void> {
    const ending = await this.run().catch((error: Error) => ({
      cause: "failed" as const,
      status: null,
      why: error.message,
    }));
    await this.stopping;
    // A launch that another server runs has the same marks.
    const left = this.process ? await endLaunches(ending ? [this.launch.id] : [], [this.process, ...this.family]) : [];
    if (ending)
      await this.door.call(recordExit, {
        id: this.launch.id,
        ...ending,
        left: left.map((pid) => ({ pid, program: programOf(pid) })),
      });
  }

  /** Undefined if the launch turns out to be no longer this server's to run. */
  private async run(): Promise<{ cause: LaunchEnd; status: number; why: string } | undefined> {
    const { home } = this.door;
    const { id, agent } = this.launch;
    const { name, words } = await this.door.call(launchOrder, this.launch);
    const spawned = await spawnLaunch(this.launch, name, words, home.path);
    const { pty, engine, spec } = spawned;
    const stopper = new AbortController();
    try {
      const own = localProcess(processInfo(pty.pid) as ProcessInfo);
      this.process = own;
      const key = `${TERMINAL}:${processKey(own)}`;
      const { machine } = home;
      const start = {
        id,
        process: { machine, ...own },
        server: { machine, ...thisProcess() },
        sessionKey: !engine || engine.connect ? key : undefined,
      };
      if ((await this.door.call(recordStart, start)).length === 0) return undefined;

      const terminal = new Terminal(pty, new Recording(home.path, id, name, START_SIZE), !engine?.connect);
      this.terminal = terminal;
      this.isUp = !engine?.connect;
      pty.write("\n");
      if (this.ending) this.endFamily();
      const caller = { surface: "hook", session: { harness: TERMINAL, key }, cwd: spec.cwd } as const;
      const driving = engine?.isWokenByKeys
        ? wakeByKeys(agent, terminal, this.door, stopper.signal)
        : drive(spawned, terminal, caller, this.door, stopper.signal, () => {
            this.isUp = true;
          });
      driving.catch((error: Error) => stopper.signal.aborted || this.stop("failed", error.message));
      const status = await terminal.exited;
      return { status, ...(this.ending ?? { cause: "exited", why: `it exited with status ${status}` }) };
    } finally {
      stopper.abort();
      rmSync(spec.folder, { recursive: true, force: true });
    }
  }

  stop(cause: LaunchEnd, why: string): void {
    if (this.ending) return;
    this.ending = { cause, why };
    if (this.terminal) this.endFamily();
  }

  private endFamily(): void {
    this.stopping = endLaunches([this.launch.id], [this.process as LocalProcess, ...this.family]).catch(() => {});
  }
}

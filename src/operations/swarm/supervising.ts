// What a server, or `stop` without one, asks of the store to make the processes match the log.
import { LIMITS } from "../../limits.js";
import type { ProcessIdentity } from "../../machine/processes.js";
import * as launches from "../../projections/launches.js";
import * as roster from "../../projections/roster.js";
import * as sessions from "../../projections/sessions.js";
import { requireAgent } from "../agents/names.js";
import { task } from "../operation.js";
import { type LaunchView, launchView } from "./launch-view.js";
import { keyStatus } from "./results.js";
import { isOwnLaunch } from "./voucher.js";
import { isUnder } from "./workers.js";

export interface LiveLaunch {
  launch: launches.Launch;
  view: LaunchView;
  /** This machine has asked for it, and nothing that it depends on is missing. */
  mayStart: boolean;
}

export const liveLaunches = task("live_launches", async (_input: undefined, { settle, query }) => {
  await settle();
  return query((context): { position: number; live: LiveLaunch[] } => ({
    position: context.log.head().seq,
    live: launches.live(context.tables).map((launch) => ({
      launch,
      view: launchView(launch, context),
      mayStart:
        !launch.process &&
        (launch.depends_on ?? []).every((key) => keyStatus(key, launch, context) === "written") &&
        isOwnLaunch(launch, context),
    })),
  }));
});

export interface LostLaunch {
  id: string;
  agent: string;
  /** Its first process, if that still runs. */
  process: ProcessIdentity | undefined;
}

/** The launches that went down with their server: a named agent's and its workers', or else all of this machine's. */
export const lostLaunches = task("lost_launches", async (name: string | undefined, { catchUp, settle, query }) => {
  await catchUp();
  await settle();
  return query((context): LostLaunch[] => {
    const { tables, presence } = context;
    const top = name && requireAgent(tables, name).id;
    return launches
      .recent(tables, LIMITS.pageItems)
      .filter((launch) => launch.exit?.cause === "lost")
      .filter((launch) => (top ? launch.agent === top || isUnder(launch, top, context) : isOwnLaunch(launch, context)))
      .map(({ id, agent, process }) => ({
        id,
        agent: roster.nameOf(tables, agent),
        process: process && presence.livenessOf(process) === "alive" ? process : undefined,
      }));
  });
});

/** Its agent's name, and its command or its engine's extra arguments. */
export const launchOrder = task("launch_order", ({ seq, agent }: launches.Launch, { query }) =>
  query(({ tables, log }) => ({ name: roster.nameOf(tables, agent), words: log.content(seq)?.command ?? [] })),
);

/** A later one would be that of a harness which the launched one has started. */
export const launchedSession = task("launched_session", (agent: string, { query }) =>
  query(({ tables }): sessions.Session | undefined => sessions.openOf(tables, agent)[0]),
);

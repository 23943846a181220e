import { ENGINES } from "../vocabulary.js";
import { PROCESS } from "./sessions.js";
import {
  AGENT,
  about,
  COUNT,
  FLAG,
  fields,
  ID,
  INTEGER,
  idOf,
  listOf,
  orNull,
  REPOSITORY,
  SCOPE,
  suchAs,
  TEXT,
} from "./shape.js";

const LAUNCH = { launch: idOf("launch"), agent: AGENT };

export const SWARM_EVENTS = {
  "launch.requested": fields(
    {
      agent: AGENT,
      engine: about("Null for a plain command", orNull(suchAs(ENGINES))),
      cwd: TEXT,
      scope: about("Of the board, for its plan, its result and its dependencies", SCOPE),
      depth: about("How many launches stand above it", COUNT),
      has_task: FLAG,
      skips_permissions: FLAG,
      voucher: about("Shows the machine that asked for it, and no other, that it is its own", TEXT),
    },
    {
      role: TEXT,
      conversation: about("The one that its engine is to resume", TEXT),
      parent: about("The launch that dispatched it", idOf("launch")),
      run_seq: about("Where its run began. A key from before that is another run's.", COUNT),
      result_key: TEXT,
      depends_on: listOf(TEXT),
    },
  ),
  "launch.started": fields({ ...LAUNCH, process: PROCESS, server: PROCESS }),
  "launch.ready": fields(LAUNCH),
  "launch.stop_requested": fields(LAUNCH),
  "launch.exited": fields(
    {
      ...LAUNCH,
      cause: about(
        "`lost` went down with its server, and `failed` never started",
        suchAs(["exited", "stopped", "finished", "failed", "lost"]),
      ),
      status: orNull(INTEGER),
    },
    { left_pids: about("What it had started, and could not be ended", listOf(COUNT)) },
  ),
  "direction.created": fields({
    name: TEXT,
    repository: REPOSITORY,
    worktree: TEXT,
    branch: TEXT,
    base: about("The branch that it is merged into", TEXT),
    origin: about("The worktree that has that branch checked out", TEXT),
  }),
  "direction.merged": fields({ direction: ID, commit: TEXT }),
  "direction.removed": fields({ direction: ID }),
};

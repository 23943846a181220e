import { AGENT_STATUSES } from "../vocabulary.js";
import {
  AGENT,
  about,
  FLAG,
  fields,
  ID,
  listOf,
  oneOf,
  orNull,
  REPOSITORY,
  SESSION,
  suchAs,
  TEXT,
  TRUE,
} from "./shape.js";

const PROSE_CHANGE = oneOf(["kept", "set", "cleared"]);

export const AGENT_EVENTS = {
  "repository.registered": fields({ name: TEXT, aliases: listOf(TEXT) }),
  "repository.aliased": fields({ repository: REPOSITORY, aliases: listOf(TEXT) }),
  "repository.configured": fields({ repository: REPOSITORY, strict: FLAG }),
  "agent.registered": fields(
    { name: TEXT },
    {
      seat: about("The harness and worktree where the agent comes back", TEXT),
      automatic: about("Its name was made up", TRUE),
      external: TRUE,
    },
  ),
  "agent.renamed": fields({ agent: AGENT, name: TEXT }),
  "agent.moved": fields({ agent: AGENT, repository: REPOSITORY, worktree: TEXT, branch: orNull(TEXT) }),
  "agent.status_set": fields({
    agent: AGENT,
    status: suchAs(AGENT_STATUSES),
    work_item: orNull(TEXT),
    task: PROSE_CHANGE,
  }),
  "agent.profile_set": fields({ agent: AGENT, role: orNull(TEXT), charter: PROSE_CHANGE }),
  "agent.retired": fields({ agent: AGENT }),
  "agent.restored": fields({ agent: AGENT }),
  "token.issued": about(
    "A token stands for a session, or without one for an external actor. Only its hash is ever stored.",
    fields({ agent: AGENT, hash: TEXT }, { session: SESSION }),
  ),
  "token.revoked": fields({ agent: AGENT, token: ID }),
  "team.created": fields({ name: TEXT, work_item: orNull(TEXT) }),
  "team.changed": fields({ team: ID, work_item: orNull(TEXT) }),
  "team.removed": fields({ team: ID }),
  "team.slot_set": fields({
    team: ID,
    agent: AGENT,
    repository: orNull(REPOSITORY),
    folder: about("Where the slot's agent is started", orNull(TEXT)),
    harness: orNull(TEXT),
  }),
  "team.slot_removed": fields({ team: ID, agent: AGENT }),
  "team.launcher_set": fields({ team: ID, agent: AGENT, is_allowed: FLAG }),
};

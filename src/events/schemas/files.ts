import {
  AGENT,
  about,
  COUNT,
  FLAG,
  fields,
  ID,
  listOf,
  named,
  oneOf,
  positionOf,
  REPOSITORY,
  type Shape,
  suchAs,
  TEXT,
  TIME,
} from "./shape.js";

const PATH = about("A path or glob, from the repository's root", TEXT);
const EXACT = about(
  "Something had this very name when it was asked for, so it is no glob, and a file has nothing under it",
  oneOf(["file", "folder"]),
);
const END = suchAs(["released", "expired", "holder_died", "revoked"]);
const SECONDS: Shape<number> = { ...COUNT, type: "number" };
const TERMS = { agent: AGENT, repository: REPOSITORY, worktree: TEXT, shared: FLAG, ttl_s: SECONDS, expires_at: TIME };

const GUARD_VERDICT = fields({
  via: suchAs(["commit", "edit"]),
  repository: REPOSITORY,
  worktree: TEXT,
  files: listOf(fields({ path: TEXT, reservation: ID })),
});

export const FILE_EVENTS = {
  "reservation.granted": about(
    "A reservation whose id is known already is the same one on new terms.",
    fields(
      { ...TERMS, leases: listOf(named("Grant", fields({ id: ID, path: PATH }, { exact: EXACT }))) },
      { queued_seq: positionOf("queue entry") },
    ),
  ),
  "reservation.renewed": fields({ agent: AGENT, leases: listOf(fields({ id: ID, expires_at: TIME })) }),
  "reservation.moved": fields({ id: ID, expires_at: TIME, path: TEXT, from: AGENT, agent: AGENT, worktree: TEXT }),
  "reservation.ended": fields({ agent: AGENT, leases: listOf(fields({ id: ID, path: TEXT })), reason: END }),
  "reservation.queued": fields(
    { ...TERMS, patterns: listOf(named("Pattern", fields({ path: PATH }, { exact: EXACT }))) },
    {
      head: about("The commit that the agent stood at", TEXT),
      ignores_case: about("The agent's disk takes names that differ only in case for one file", FLAG),
      place_seq: about("It adds paths to the request at this position, and keeps its place", positionOf("event")),
      reason_seq: about("The earlier request whose reason it keeps", positionOf("event")),
      yields_to: about("The later places that had asked for the added paths first", listOf(positionOf("event"))),
    },
  ),
  "reservation.dequeued": fields({ agent: AGENT, queued_seq: positionOf("queue entry"), reason: END }),
  "guard.refused": GUARD_VERDICT,
  "guard.overridden": GUARD_VERDICT,
};

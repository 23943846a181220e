import { AGENT, about, fields, listOf, named, orNull, REPOSITORY, suchAs, TEXT } from "./shape.js";

const WHERE = { repository: REPOSITORY, machine: TEXT, worktree: TEXT };
const PATHS = about("From the worktree's root", listOf(TEXT));

const STOP = named(
  "Stop",
  fields({
    ...WHERE,
    agent: about("Who made the call. Null for a session with no name.", orNull(AGENT)),
    via: about("`edit`, `recover`, or a git command without its arguments", TEXT),
    owners: about("Those whose work it would have touched", listOf(AGENT)),
    paths: PATHS,
  }),
);

const BETWEEN = { repository: REPOSITORY, machine: TEXT, worktrees: listOf(TEXT), paths: PATHS };

export const CHANGE_EVENTS = {
  "change.started": about(
    "An agent has uncommitted changes to these files. Its later edits of them log nothing.",
    fields({ ...WHERE, agent: AGENT, paths: PATHS, via: suchAs(["edit", "shell", "return"]) }),
  ),
  "change.ended": about(
    "Those changes are uncommitted no more. It has no start before it if one command made and committed them.",
    fields(
      {
        ...WHERE,
        agent: AGENT,
        paths: PATHS,
        reason: suchAs(["committed", "reverted", "stashed", "lost", "moved", "ignored"]),
      },
      { by: about("The other agent that did this, where that is known", AGENT), commit: TEXT },
    ),
  ),
  "change.passed": fields({ ...WHERE, from: AGENT, agent: AGENT, paths: PATHS }),
  "change.stopped": STOP,
  "change.overridden": STOP,
  "conflict.found": about(
    "The work in two worktrees would not merge.",
    fields({ ...BETWEEN, agents: about("Those who were told", listOf(AGENT)) }),
  ),
  "conflict.ended": fields(BETWEEN),
};

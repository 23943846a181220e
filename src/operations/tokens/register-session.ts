import { PostbookError } from "../../errors.js";
import type { Draft } from "../../events/event.js";
import * as sessions from "../../projections/sessions.js";
import { refuseRetired, requireAgent } from "../agents/names.js";
import { locateRepository } from "../agents/placement.js";
import { ensureAgent } from "../agents/register.js";
import { FLAG, LINE, TEXT } from "../input/fields.js";
import { command } from "../operation.js";
import { describeHolder, end } from "../sessions/binding.js";
import { refuseTakeover } from "../teams/team.js";
import { HTTP_HARNESS, type Issued, issue } from "./tokens.js";

export const registerSession = command({
  name: "register_session",
  description: "Start a session that acts as this agent over HTTP, and give its token. It is never a team's slot.",
  access: "director",
  fields: { name: TEXT, repo: { ...LINE, description: "A repository's name, or a folder on the server" }, force: FLAG },
  required: ["name"],
  usesPlace: ({ repo }) => (repo ? "any" : undefined),
  surveys: ({ repo }) => ({ folders: repo ? [repo] : [] }),
  settles: true,
  mintsToken: true,

  decide({ name, repo, force }, context): Draft[] {
    const { id: agent, drafts } = ensureAgent(name, context);
    refuseTakeover(agent, context.tables);
    refuseRetired(agent, context.tables);
    const holders = sessions.openOf(context.tables, agent);
    if (holders[0] && !force) {
      throw new PostbookError(
        "name_taken",
        `Another live session (${describeHolder(holders[0])}) has that name.`,
        "Choose another, or take it over with force (--force).",
      );
    }
    const located = repo ? locateRepository(repo, context) : undefined;
    const id = context.newId();
    return [
      ...drafts,
      ...holders.map((holder) => end(holder, "displaced")),
      ...(located?.drafts ?? []),
      ...(located?.folder
        ? [
            {
              type: "agent.moved",
              data: { agent, repository: located.repository, worktree: located.folder, branch: located.branch },
            } as const,
          ]
        : []),
      { type: "session.started", id, data: { agent, harness: HTTP_HARNESS, key: `${HTTP_HARNESS}:${id}` } },
      issue(agent, id, context),
    ];
  },

  result: (_events, { name }, { tables }): Issued => ({ name: requireAgent(tables, name).name }),
});

import { PostbookError } from "../../errors.js";
import type { Draft } from "../../events/event.js";
import * as roster from "../../projections/roster.js";
import * as tokens from "../../projections/tokens.js";
import { requireAgent } from "../agents/names.js";
import type { Context, DecisionContext } from "../context.js";
import { query } from "../operation.js";

export const HTTP_HARNESS = "http";

export interface Issued {
  name: string;
  /** Shown this once. A repeat under the same retry key does not have it. */
  token?: string;
}

export interface TokenView {
  name: string;
  kind: "session" | "actor";
  issued_at: string;
}

export function issue(agent: string, session: string | null | undefined, { tokenHash }: DecisionContext): Draft {
  return { type: "token.issued", data: { agent, ...(session && { session }), hash: tokenHash as string } };
}

export function revoke({ id, agent }: tokens.Token): Draft {
  return { type: "token.revoked", data: { agent, token: id } };
}

/** The caller itself, or as the director whoever is named. */
export function holderOf(
  name: string | undefined,
  { tables, actor }: Context,
): { agent: roster.Agent; held: tokens.Token[] } {
  const agent = requireAgent(tables, name ?? roster.nameOf(tables, actor.id));
  if (agent.id !== actor.id && actor.kind !== "director") {
    throw new PostbookError(
      "forbidden",
      "Only the director changes another's token.",
      "Leave out the name, to change your own.",
    );
  }
  const held = tokens
    .all(tables)
    .filter((token) => token.agent === agent.id && (actor.kind !== "agent" || token.session === actor.session));
  if (held.length > 0 || agent.is_external) return { agent, held };
  throw new PostbookError("not_found", `${agent.name} has no token.`, "`postbook token list` shows who has one.");
}

export const listTokens = query({
  name: "list_tokens",
  description: "Who holds a valid token.",
  access: "director",
  fields: {},
  run: (_input, { tables }): { tokens: TokenView[] } => ({
    tokens: tokens.all(tables).map(({ agent, session, issued_at }) => ({
      name: roster.nameOf(tables, agent),
      kind: session ? "session" : "actor",
      issued_at,
    })),
  }),
});

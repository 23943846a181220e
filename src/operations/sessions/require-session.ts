import { PostbookError, quoted } from "../../errors.js";
import * as sessions from "../../projections/sessions.js";
import { shortId } from "../../projections/threads.js";
import { requireAgent } from "../agents/names.js";
import type { Context } from "../context.js";
import { tidyId } from "../mail/message.js";
import { describeHolder } from "./binding.js";

/** A running session, by its id or by the name that it acts under. */
export function requireSession(raw: string, { tables }: Context): sessions.Session {
  const ending = tidyId(raw);
  const byId = sessions.allOpen(tables).find(({ id }) => ending !== undefined && id.endsWith(ending));
  const [session, ...others] = byId ? [byId] : sessions.openOf(tables, requireAgent(tables, raw).id);
  if (!session) {
    throw new PostbookError(
      "not_found",
      `No running session acts as ${quoted(raw)}.`,
      "Start the harness, let it call whoami, and give the name that `postbook agents` then shows.",
    );
  }
  if (others.length === 0) return session;
  const choices = [session, ...others].map((each) => `${shortId(each.id)} (${describeHolder(each)})`);
  throw new PostbookError(
    "invalid_input",
    `Several sessions act as ${quoted(raw)}.`,
    `Give one: ${choices.join(", ")}.`,
  );
}

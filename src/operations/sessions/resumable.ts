import { ENGINES, type EngineName } from "../../events/catalog.js";
import * as roster from "../../projections/roster.js";
import * as sessions from "../../projections/sessions.js";
import type { LiveContext } from "../context.js";
import { vouchedFolder } from "./origin.js";

/** One argument that no program can take for an option or a path. */
const CONVERSATION_ID = /^[A-Za-z0-9][\w-]{0,127}$/;

export interface Resumable {
  engine: EngineName;
  conversation: string;
  folder: string | null;
  /** Only then may Postbook start it. Anyone who can write to the log can make up the rest. */
  isVouched: boolean;
  session: sessions.Session;
}

/** The conversation that an agent last had on this machine. */
export function resumableOf(agent: string, context: LiveContext): Resumable | undefined {
  const { tables, presence } = context;
  const session = sessions.latestConversing(tables, agent);
  const engine = ENGINES.find((name) => name === session?.harness);
  const conversation = session?.conversation;
  if (!engine || !conversation || !CONVERSATION_ID.test(conversation) || presence.isElsewhere(session.process))
    return undefined;
  const hasLostName = session.end_reason === "unclaimed" || session.end_reason === "displaced";
  if (hasLostName || sessions.agentOfConversation(tables, conversation) !== agent) return undefined;
  const folder = vouchedFolder(session, context);
  const isVouched = folder !== undefined;
  return {
    engine,
    conversation,
    folder: folder ?? roster.fieldOf(tables, agent, "worktree") ?? null,
    isVouched,
    session,
  };
}

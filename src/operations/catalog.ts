import { listAgents } from "./agents/list-agents.js";
import { profile } from "./agents/profile.js";
import { register } from "./agents/register.js";
import { rename } from "./agents/rename.js";
import { setStatus } from "./agents/set-status.js";
import { whoami } from "./agents/whoami.js";
import { inspect } from "./log/inspect.js";
import { log } from "./log/log.js";
import { replay } from "./log/replay.js";
import { verify } from "./log/verify.js";
import { ack } from "./mail/ack.js";
import { handoff } from "./mail/handoff.js";
import { inbox } from "./mail/inbox.js";
import { read } from "./mail/read.js";
import { reply } from "./mail/reply.js";
import { request } from "./mail/request.js";
import { search } from "./mail/search.js";
import { send } from "./mail/send.js";
import { unread } from "./mail/unread.js";
import { wait } from "./mail/wait.js";
import { claim } from "./sessions/claim.js";
import { unclaim } from "./sessions/unclaim.js";

/** The operations that are library methods, under these names. */
export const METHODS = {
  whoami,
  setStatus,
  listAgents,
  rename,
  profile,
  send,
  reply,
  request,
  handoff,
  inbox,
  read,
  ack,
  wait,
  search,
  unread,
  log,
  inspect,
  replay,
  verify,
};

/** Every operation that takes a caller's input. */
export const OPERATIONS = { ...METHODS, register, claim, unclaim };

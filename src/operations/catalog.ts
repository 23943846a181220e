import { listAgents } from "./agents/list-agents.js";
import { profile } from "./agents/profile.js";
import { register } from "./agents/register.js";
import { rename } from "./agents/rename.js";
import { setStatus } from "./agents/set-status.js";
import { whoami } from "./agents/whoami.js";
import { boardRead } from "./board/board-read.js";
import { boardWatch } from "./board/board-watch.js";
import { boardWrite } from "./board/board-write.js";
import { checkFiles } from "./files/check-files.js";
import { listReservations } from "./files/list-reservations.js";
import { release } from "./files/release.js";
import { reserve } from "./files/reserve.js";
import { setStrict } from "./files/set-strict.js";
import { inspect } from "./log/inspect.js";
import { log } from "./log/log.js";
import { replay } from "./log/replay.js";
import { verify } from "./log/verify.js";
import { ack } from "./mail/ack.js";
import { backlog } from "./mail/backlog.js";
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
import { leave } from "./sessions/leave.js";
import { unclaim } from "./sessions/unclaim.js";
import { bindSlot } from "./teams/bind-slot.js";
import { defineTeam } from "./teams/define-team.js";
import { listTeams } from "./teams/list-teams.js";
import { removeTeam } from "./teams/remove-team.js";
import { checkIn } from "./wake/check-in.js";
import { listSessions } from "./wake/list-sessions.js";
import { nextWake } from "./wake/next-wake.js";
import { ownSession } from "./wake/own-session.js";
import { pauseWaking } from "./wake/pause-waking.js";
import { reportWake } from "./wake/report-wake.js";
import { setWaking } from "./wake/set-waking.js";
import { wakeNow } from "./wake/wake-now.js";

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
  reserve,
  release,
  listReservations,
  checkFiles,
  setStrict,
  boardWrite,
  boardRead,
  boardWatch,
  defineTeam,
  removeTeam,
  listTeams,
  bindSlot,
  backlog,
  listSessions,
  setWaking,
  wakeNow,
  pauseWaking,
  log,
  inspect,
  replay,
  verify,
};

/** Every operation that takes a caller's input. */
export const OPERATIONS = { ...METHODS, register, claim, unclaim, leave, checkIn, ownSession, nextWake, reportWake };

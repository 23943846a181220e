import { AGENT_EVENTS } from "./agents.js";
import { BOARD_EVENTS } from "./board.js";
import { CHANGE_EVENTS } from "./changes.js";
import { FILE_EVENTS } from "./files.js";
import { LOG_EVENTS } from "./log.js";
import { MAIL_EVENTS } from "./mail.js";
import { SEALED_EVENTS } from "./sealed.js";
import { SESSION_EVENTS } from "./sessions.js";
import { COUNT, fields, ID, orNull, PARTY, TEXT, TIME } from "./shape.js";
import { SWARM_EVENTS } from "./swarm.js";
import { WORK_EVENTS } from "./work.js";

/**
 * The data of each type of event, in today's version. An agent, repository, session or message has the id of the
 * event that made it. Messages are referred to by position, which needs no index to follow.
 */
export const EVENT_SCHEMAS = {
  ...LOG_EVENTS,
  ...AGENT_EVENTS,
  ...SESSION_EVENTS,
  ...MAIL_EVENTS,
  ...WORK_EVENTS,
  ...FILE_EVENTS,
  ...CHANGE_EVENTS,
  ...BOARD_EVENTS,
  ...SWARM_EVENTS,
  ...SEALED_EVENTS,
};

/** What events of every type have in common. */
export const ENVELOPE = fields({
  id: ID,
  time: TIME,
  actor: PARTY,
  session: orNull(ID),
  data: fields({}, { command: fields({ name: TEXT, events: COUNT }) }),
});

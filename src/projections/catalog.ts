import { projection as accounts } from "./accounts.js";
import { projection as arrivals } from "./arrivals.js";
import { projection as board } from "./board.js";
import { projection as changes } from "./changes.js";
import { projection as conflicts } from "./conflicts.js";
import { projection as contacts } from "./contacts.js";
import { projection as directions } from "./directions.js";
import { projection as inbox } from "./inbox.js";
import { projection as launches } from "./launches.js";
import { projection as lookups } from "./lookups.js";
import { projection as needs } from "./needs.js";
import { projection as offers } from "./offers.js";
import { projection as outbox } from "./outbox.js";
import { projection as owed } from "./owed.js";
import { projection as passedOver } from "./passed-over.js";
import { projection as repositories } from "./repositories.js";
import { projection as reservations } from "./reservations.js";
import { projection as roster } from "./roster.js";
import { projection as search } from "./search/index.js";
import { projection as sessions } from "./sessions.js";
import { projection as teams } from "./teams.js";
import { projection as threads } from "./threads.js";
import { projection as tokens } from "./tokens.js";
import { projection as unsaid } from "./unsaid.js";
import { projection as upgrades } from "./upgrades.js";
import { projection as wakes } from "./wakes.js";

export const PROJECTIONS = [
  passedOver,
  repositories,
  roster,
  sessions,
  teams,
  tokens,
  accounts,
  threads,
  offers,
  inbox,
  reservations,
  changes,
  conflicts,
  unsaid,
  board,
  wakes,
  owed,
  needs,
  launches,
  directions,
  contacts,
  arrivals,
  outbox,
  upgrades,
  lookups,
  search,
] as const;

export type ProjectionName = (typeof PROJECTIONS)[number]["name"];

import { SUBSCRIPTIONS } from "../vocabulary.js";
import { about, COUNT, fields, ID, mapOf, NOTHING, oneOf, orNull, positionOf, setOf, suchAs, TEXT } from "./shape.js";

export const LOG_EVENTS = {
  "log.created": NOTHING,
  "log.upgraded": about(
    "From here on, a shared log may hold these types, up to these versions. A release that lacks them stops here.",
    fields({ versions: mapOf(COUNT) }),
  ),
  "content.redacted": about(
    "The content of these events has been erased.",
    fields({ seqs: setOf(positionOf("event")) }),
  ),
  "account.created": fields(
    {
      name: TEXT,
      hash: about("Its token's", TEXT),
      log: about(
        "The hub's `own`, a `file` of its own, or a schema in `database` or beside the hub's",
        oneOf(["own", "file", "postgres"]),
      ),
    },
    { database: TEXT },
  ),
  "account.token_set": fields({ account: ID, hash: orNull(TEXT) }),
  "account.trial_started": fields({ account: ID }),
  "account.subscription_set": fields({ account: ID, status: suchAs(SUBSCRIPTIONS) }),
};

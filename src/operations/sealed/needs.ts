import { count } from "../../phrases.js";
import * as arrivals from "../../projections/arrivals.js";
import * as contacts from "../../projections/contacts.js";
import type { Context } from "../context.js";
import type { Finding } from "../director/need.js";
import { countsOf } from "./waiting.js";

/** What only the director can decide about mail from outside. It quotes none of it. */
export function sealedNeeds(context: Context): Finding[] {
  const need = (text: string, command: string, cause: unknown): Finding => ({
    kind: "sealed",
    agent: null,
    text,
    since: null,
    command: `postbook sealed ${command}`,
    cause: [command, cause],
  });
  const { requests, held } = countsOf(context);
  const newest = arrivals.newestSeq(context.tables);
  const changed = contacts.all(context.tables).filter(({ offered_sign, trust }) => offered_sign && trust !== "blocked");
  return [
    ...changed.map(({ address, offered_sign }) =>
      need(`The keys of ${address} have changed`, `accept-keys ${address}`, offered_sign),
    ),
    ...(requests > 0
      ? [need(`${count(requests, "sealed message")} from strangers`, "requests", [requests, newest])]
      : []),
    ...(held > 0 ? [need(`${count(held, "sealed message")} held`, "held", [held, newest])] : []),
  ];
}

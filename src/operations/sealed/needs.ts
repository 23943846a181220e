import { count } from "../../phrases.js";
import * as contacts from "../../projections/contacts.js";
import type { Context } from "../context.js";
import type { Need } from "../director/need.js";
import { countsOf } from "./waiting.js";

/** What only the director can decide about mail from outside. It quotes none of it. */
export function sealedNeeds(context: Context): Need[] {
  const need = (text: string, command: string): Need => ({
    kind: "sealed",
    agent: null,
    text,
    since: null,
    command: `postbook sealed ${command}`,
  });
  const { requests, held } = countsOf(context);
  const changed = contacts.all(context.tables).filter(({ offered_sign, trust }) => offered_sign && trust !== "blocked");
  return [
    ...changed.map(({ address }) => need(`The keys of ${address} have changed`, `accept-keys ${address}`)),
    ...(requests > 0 ? [need(`${count(requests, "sealed message")} from strangers`, "requests")] : []),
    ...(held > 0 ? [need(`${count(held, "sealed message")} held`, "held")] : []),
  ];
}

import type { Sent } from "../../operations/mail/sending.js";
import { OBSTACLES } from "../../operations/wake/obstacle-words.js";
import { dim, warning } from "./style.js";
import { ago, count, id, joined } from "./words.js";

export function renderSent({ id: sentId, duplicate, recipients, work, unread_in_thread, crossed }: Sent): string {
  const names = recipients.map(({ name, delivery, last_seen, problem }) => {
    const seen = delivery === "offline" && last_seen && `, seen ${ago(last_seen)}`;
    const state = joined("", delivery, seen, problem && `: ${problem}`);
    return delivery === "waiting" ? name : `${name} ${(problem ? warning : dim)(`(${state})`)}`;
  });
  return joined(
    "\n",
    `${duplicate ? "Already sent" : "Sent"} ${id(sentId)}${names.length > 0 ? ` to ${names.join(", ")}` : ""}.`,
    // An agent that never had a waker, such as a terminal's, is nothing to warn of.
    ...recipients.map(
      ({ name, obstacle }) =>
        obstacle &&
        obstacle !== "no_waker" &&
        (obstacle === "working" ? dim : warning)(
          `${name} ${OBSTACLES[obstacle]}.${obstacle === "working" ? "" : " The mail is stored, and `postbook` says if it needs you."}`,
        ),
    ),
    work && joined(" ", `${id(work.id)} is ${work.status}.`, work.hint),
    unread_in_thread && warning(`You have ${count(unread_in_thread, "unread message")} in this thread.`),
    crossed &&
      warning(`It has crossed unread mail: ${crossed.map((each) => `${id(each.id)} from ${each.from}`).join(", ")}.`),
  );
}

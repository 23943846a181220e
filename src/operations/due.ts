import { withdrawNotices } from "./director/withdraw.js";
import { grantNext, lapse } from "./files/lapse.js";
import { tellOfStalls } from "./owed/stall.js";
import { deliverNext } from "./sealed/deliver.js";
import type { DueStep } from "./settle.js";
import { endLostLaunches } from "./swarm/results.js";
import { inviteNext } from "./work/invite.js";
import { releaseReady, tellOfBlocked } from "./work/release-work.js";
import { regain, returnFromGone } from "./work/takers.js";

/** What each feature has that comes due, in the order in which it is logged. */
export const DUE_STEPS: DueStep[] = [
  { decide: lapse, follows: /^session\.ended/ },
  { decide: grantNext, follows: /^reservation\./ },
  { decide: endLostLaunches, follows: /^launch\.stop_requested/ },
  { decide: deliverNext, follows: /^sealed\./ },
  { decide: returnFromGone },
  { decide: regain, follows: /^session\.(started|bound)/ },
  { decide: releaseReady, follows: /^(work\.(held|waived|advanced)|message\.reassigned)/ },
  { decide: tellOfBlocked },
  { decide: inviteNext, follows: /^work\.(returned|sought)/ },
  { decide: tellOfStalls },
  { decide: withdrawNotices },
];

export function mayUnblock(events: { type: string }[]): boolean {
  return events.some(({ type }) => DUE_STEPS.some(({ follows }) => follows?.test(type)));
}

// An agent that is in the queue and asks for more paths keeps its place.
import { PostbookError } from "../../errors.js";
import { LIMITS } from "../../limits.js";
import type { Context } from "../context.js";
import { type QueuedRequest, queueWithObstacles, type ReservationRequest } from "./conflicts.js";

/** The agent's places in the queue that are on the same terms as what it asks for now. */
export function ownPlaces(asked: ReservationRequest, queue: QueuedRequest[]): QueuedRequest[] {
  return queue.filter(
    ({ data }) => data.agent === asked.agent && data.repository === asked.repository && data.shared === asked.shared,
  );
}

/** The positions of the requests that wait for one of these, directly or through others. */
export function waitingBehind(places: QueuedRequest[], context: Context): Set<number> {
  const all = places.length > 0 ? [...queueWithObstacles(context)] : [];
  // A set also yields what is added meanwhile.
  const reached = new Set(places.map(({ seq }) => seq));
  for (const seq of reached)
    for (const [entry, { ahead }] of all) if (ahead.some((each) => each.entry.seq === seq)) reached.add(entry.seq);
  return reached;
}

export function hasPath({ patterns }: ReservationRequest, path: string): boolean {
  return patterns.some((pattern) => pattern.path === path);
}

export function widened({ data }: QueuedRequest, asked: ReservationRequest): ReservationRequest {
  const patterns = [...data.patterns, ...asked.patterns.filter(({ path }) => !hasPath(data, path))];
  if (patterns.length <= LIMITS.reservedPaths) return { ...asked, patterns };
  throw new PostbookError(
    "too_large",
    `Your place in the queue would be over the limit of ${LIMITS.reservedPaths} paths, so it stays as it was.`,
    "Ask for a folder or a glob in place of many files.",
  );
}

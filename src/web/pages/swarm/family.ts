import type { LaunchView } from "../../../operations/swarm/launch-view.js";

export interface Member {
  launch: LaunchView;
  depth: number;
}

/** An agent, followed by every worker under it. */
export type Family = [Member, ...Member[]];

/** Each agent's latest launch, from launches that are oldest first. Live families lead, and then the newest. */
export function familiesOf(launches: LaunchView[]): Family[] {
  const latest = new Map(launches.map((launch) => [launch.agent, launch]));
  const byParent = Map.groupBy(latest.values(), ({ parent }) => (parent && latest.has(parent) ? parent : null));
  const descend = (launch: LaunchView, depth: number): Family => [
    { launch, depth },
    ...(byParent.get(launch.agent) ?? []).flatMap((worker) => descend(worker, depth + 1)),
  ];
  const hasEnded = (family: Family): number => Number(family.every(({ launch }) => launch.exit));
  return (byParent.get(null) ?? [])
    .toSorted((left, right) => right.id.localeCompare(left.id))
    .map((head) => descend(head, 0))
    .sort((left, right) => hasEnded(left) - hasEnded(right));
}

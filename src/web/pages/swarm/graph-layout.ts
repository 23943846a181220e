import type { LaunchView } from "../../../operations/swarm/launch-view.js";

export const NODE = { width: 188, height: 58 };
const GAP = { across: 44, down: 14 };

/** A board key, with the worker that is to write it if there is one. */
export interface GraphNode {
  key: string;
  worker?: LaunchView;
  left: number;
  top: number;
}

export interface GraphLayout {
  nodes: GraphNode[];
  edges: { from: GraphNode; to: GraphNode; path: string }[];
  width: number;
  height: number;
}

/** Each key stands one column to the right of the last that it depends on. */
export function layOut(workers: LaunchView[]): GraphLayout {
  const writers = new Map(workers.map((worker) => [worker.result_key ?? worker.agent, worker]));
  const needsOf = (key: string): string[] => writers.get(key)?.depends_on ?? [];
  const columns = new Map<string, number>();
  const columnOf = (key: string): number => {
    if (!columns.has(key)) {
      // Set early, since workers that have ended can close a cycle.
      columns.set(key, 0);
      columns.set(key, Math.max(-1, ...needsOf(key).map(columnOf)) + 1);
    }
    return columns.get(key) as number;
  };
  const keys = new Set([...writers.keys(), ...workers.flatMap(({ depends_on }) => depends_on)]);
  const nodes = [...Map.groupBy(keys, columnOf)].flatMap(([column, stacked]) =>
    stacked.map((key, row) => ({
      key,
      worker: writers.get(key),
      left: column * (NODE.width + GAP.across),
      top: row * (NODE.height + GAP.down),
    })),
  );
  return {
    nodes,
    edges: nodes.flatMap((to) =>
      nodes.filter(({ key }) => needsOf(to.key).includes(key)).map((from) => ({ from, to, path: pathOf(from, to) })),
    ),
    width: Math.max(...nodes.map(({ left }) => left)) + NODE.width,
    height: Math.max(...nodes.map(({ top }) => top)) + NODE.height,
  };
}

/** An edge that skips columns runs in the gap below its row, where no node can hide it. */
function pathOf(from: GraphNode, to: GraphNode): string {
  const bend = (left: number, start: number, end: number): string =>
    `C${left + GAP.across / 2} ${start} ${left + GAP.across / 2} ${end} ${left + GAP.across} ${end}`;
  const [left, start, end] = [from.left + NODE.width, from.top + NODE.height / 2, to.top + NODE.height / 2];
  const last = to.left - GAP.across;
  const lane = from.top + NODE.height + GAP.down / 2;
  const route = last > left ? `${bend(left, start, lane)}H${last}${bend(last, lane, end)}` : bend(left, start, end);
  return `M${left} ${start}${route}m-6 -4l6 4l-6 4`;
}

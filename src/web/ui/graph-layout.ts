export const NODE = { width: 188, height: 58 };
const GAP = { across: 44, down: 14 };

interface Item {
  key: string;
  needs: string[];
}

interface Position {
  left: number;
  top: number;
}

export interface GraphLayout<Node> {
  nodes: Node[];
  edges: { from: Node; to: Node; path: string }[];
  width: number;
  height: number;
}

/** Each stands one column to the right of the last that it needs. */
export function layOut<Box extends Item>(boxes: Box[]): GraphLayout<Box & Position> {
  const needsOf = (key: string): string[] => boxes.find((box) => box.key === key)?.needs ?? [];
  const columns = new Map<string, number>();
  const columnOf = (key: string): number => {
    if (!columns.has(key)) {
      // Set early, since workers that have ended can close a cycle.
      columns.set(key, 0);
      columns.set(key, Math.max(-1, ...needsOf(key).map(columnOf)) + 1);
    }
    return columns.get(key) as number;
  };
  const nodes = [...Map.groupBy(boxes, ({ key }) => columnOf(key))].flatMap(([column, stacked]) =>
    stacked.map((box, row) => ({
      ...box,
      left: column * (NODE.width + GAP.across),
      top: row * (NODE.height + GAP.down),
    })),
  );
  return {
    nodes,
    edges: nodes.flatMap((to) =>
      nodes.filter(({ key }) => to.needs.includes(key)).map((from) => ({ from, to, path: pathOf(from, to) })),
    ),
    width: Math.max(...nodes.map(({ left }) => left)) + NODE.width,
    height: Math.max(...nodes.map(({ top }) => top)) + NODE.height,
  };
}

/** An edge that skips columns runs in the gap below its row, where no node can hide it. */
function pathOf(from: Position, to: Position): string {
  const bend = (left: number, start: number, end: number): string =>
    `C${left + GAP.across / 2} ${start} ${left + GAP.across / 2} ${end} ${left + GAP.across} ${end}`;
  const [left, start, end] = [from.left + NODE.width, from.top + NODE.height / 2, to.top + NODE.height / 2];
  const last = to.left - GAP.across;
  const lane = from.top + NODE.height + GAP.down / 2;
  const route = last > left ? `${bend(left, start, lane)}H${last}${bend(last, lane, end)}` : bend(left, start, end);
  return `M${left} ${start}${route}m-6 -4l6 4l-6 4`;
}

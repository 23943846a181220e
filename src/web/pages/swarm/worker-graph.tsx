import type { VNode } from "preact";
import type { LaunchView } from "../../../operations/swarm/launch-view.js";
import { link } from "../../data/route.js";
import { type Box, Graph } from "../../ui/graph.js";
import { LaunchState } from "./launch-state.js";

/** Each box is a board key, with the worker that is to write it if there is one. */
export function WorkerGraph({
  workers,
  scope,
  current,
}: {
  workers: LaunchView[];
  scope: string;
  current: string;
}): VNode {
  const writers = new Map(workers.map((worker) => [worker.result_key ?? worker.agent, worker]));
  const keys = new Set([...writers.keys(), ...workers.flatMap(({ depends_on }) => depends_on)]);
  const boxes = [...keys].map((key): Box => {
    const worker = writers.get(key);
    return {
      key,
      needs: worker?.depends_on ?? [],
      name: worker?.agent ?? key,
      title: worker?.task ?? key,
      href: worker ? link("swarm", worker.id) : link("board", key, { scope }),
      result: worker?.result,
      isDashed: !worker,
      isCurrent: worker?.agent === current,
      details: (
        <>
          <span class="muted small clip grow">{worker ? worker.role : "a board key"}</span>
          {worker && <LaunchState launch={worker} />}
        </>
      ),
    };
  });
  return <Graph boxes={boxes} />;
}

import type { VNode } from "preact";
import type { LaunchView } from "../../../operations/swarm/launch-view.js";
import { link } from "../../data/route.js";
import { layOut, NODE } from "./graph-layout.js";
import { LaunchState } from "./launch-state.js";

function inPixels(lengths: Record<string, number>): Record<string, string> {
  return Object.fromEntries(Object.entries(lengths).map(([name, length]) => [name, `${length}px`]));
}

export function Graph({ workers, scope, current }: { workers: LaunchView[]; scope: string; current: string }): VNode {
  const { nodes, edges, width, height } = layOut(workers);
  return (
    <div class="card padded graph">
      <div style={inPixels({ width, height })}>
        <svg width={width} height={height} role="img" aria-label="Dependencies">
          {edges.map(({ from, to, path }) => (
            <path key={`${from.key} ${to.key}`} d={path} class={from.worker?.result ?? undefined}>
              <title>{`${to.worker?.agent} depends on ${from.worker?.agent ?? from.key}`}</title>
            </path>
          ))}
        </svg>
        {nodes.map(({ key, worker, left, top }) => (
          <a
            key={key}
            class={worker ? "node" : "node key"}
            style={inPixels({ left, top, ...NODE })}
            href={worker ? link("swarm", worker.id) : link("board", key, { scope })}
            title={worker?.task ?? key}
            aria-current={worker?.agent === current}
          >
            <strong class="clip">{worker?.agent ?? key}</strong>
            <span class="cluster">
              <span class="muted small clip grow">{worker ? worker.role : "a board key"}</span>
              {worker && <LaunchState launch={worker} />}
            </span>
          </a>
        ))}
      </div>
    </div>
  );
}

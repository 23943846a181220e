import type { VNode } from "preact";
import type { LaunchView } from "../../../operations/swarm/launch-view.js";
import { link } from "../../data/route.js";
import { useBoardValue } from "./board-value.js";

/** The start of what a worker has left on the board, if anything. */
export function Result({ launch: { scope, result, result_key } }: { launch: LaunchView }): VNode | null {
  if (!result_key || result === "missing") return null;
  const hasFailed = result === "failed";
  return <Line scope={scope} name={hasFailed ? `${result_key}.error` : result_key} tone={hasFailed ? "bad" : "good"} />;
}

function Line({ scope, name, tone }: { scope: string; name: string; tone: string }): VNode {
  const { data } = useBoardValue(scope, name);
  return (
    <p class={`notice ${tone}`}>
      <span class="clip">
        <a href={link("board", name, { scope })}>{name}</a> {data}
      </span>
    </p>
  );
}

import type { VNode } from "preact";
import type { LaunchView } from "../../../operations/swarm/launch-view.js";
import { Badge, type Tone } from "../../ui/badge.js";

function describe({ state, activity, result, exit, depends_on, silent }: LaunchView): [Tone, string] {
  if (!exit) {
    if (activity === "asking") return ["bad", "waiting for a person"];
    if (activity === "failed") return ["bad", "its turn failed"];
    if (state === "waiting" && depends_on.length > 0) return ["warn", "waiting"];
    if (silent) return ["warn", "may be at a start-up prompt"];
    if (state !== "running") return ["info", "starting"];
    return activity === "idle" ? ["plain", "idle"] : ["info", "running"];
  }
  if (exit.left_pids) return ["bad", "left processes running"];
  if (result === "written") return ["good", "done"];
  if (exit.cause === "stopped") return ["plain", "stopped"];
  if (exit.cause === "lost") return ["bad", "lost"];
  if (exit.cause === "failed" || result === "failed") return ["bad", "failed"];
  return exit.status ? ["bad", `exited with ${exit.status}`] : ["plain", "exited"];
}

export function LaunchState({ launch }: { launch: LaunchView }): VNode {
  const [tone, words] = describe(launch);
  return <Badge tone={tone}>{words}</Badge>;
}

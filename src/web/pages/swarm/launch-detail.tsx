import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { LaunchView } from "../../../operations/swarm/launch-view.js";
import { call } from "../../data/client.js";
import { link } from "../../data/route.js";
import { Avatar } from "../../ui/agent.js";
import { Confirm } from "../../ui/dialog.js";
import { Empty } from "../../ui/empty.js";
import { Tabs } from "../../ui/tabs.js";
import type { Family } from "./family.js";
import { LaunchState } from "./launch-state.js";
import { LiveTerminal } from "./live-terminal.js";
import { Plan } from "./plan.js";
import { Player } from "./player.js";
import { Result } from "./result.js";

interface Props {
  launch: LaunchView;
  family: Family;
  showsPlan: boolean;
}

export function LaunchDetail({ launch, family, showsPlan }: Props): VNode {
  const { id, agent, role, engine, cwd, exit } = launch;
  const [isStopping, setIsStopping] = useState(false);
  const isSwarm = family.length > 1 || role === "orchestrator";
  const tabs = [
    { title: exit ? "Recording" : "Terminal", href: link("swarm", id), isCurrent: !showsPlan },
    { title: "Plan", href: link("swarm", id, { show: "plan" }), isCurrent: showsPlan },
  ];
  const stop = async (): Promise<string> => {
    const { stopping } = await call("stopWorker", { name: agent, if_launch: id });
    return stopping.length > 0 ? `Stopping ${stopping.join(", ")}` : `${agent} is ending already`;
  };
  return (
    <>
      <header class="cluster">
        <Avatar name={agent} />
        <div class="grow heading">
          <div class="cluster">
            <h2 class="subject">{agent}</h2>
            <LaunchState launch={launch} />
          </div>
          <p class="muted clip" title={cwd}>
            {[role, engine ?? "command", cwd].filter(Boolean).join(" · ")}
          </p>
        </div>
        {isSwarm && <Tabs label="Parts" tabs={tabs} />}
        {!exit && (
          <button type="button" onClick={() => setIsStopping(true)}>
            Stop
          </button>
        )}
      </header>
      {launch.silent && (
        <p class="notice warn">It has not reported yet. Its terminal may be asking about trust or a login.</p>
      )}
      {exit?.left_pids && (
        <p class="notice bad">These of its processes could not be ended: {exit.left_pids.join(", ")}.</p>
      )}
      {isSwarm && showsPlan ? <Plan family={family} current={agent} /> : <Output launch={launch} />}
      {isStopping && (
        <Confirm title={`Stop ${agent}?`} verb="Stop" onConfirm={stop} onClose={() => setIsStopping(false)}>
          <p>Everything that it has started ends, and so do its workers. Files stay as they are.</p>
        </Confirm>
      )}
    </>
  );
}

function Output({ launch }: { launch: LaunchView }): VNode {
  const { id, pid, exit, depends_on } = launch;
  if (pid !== null) {
    return (
      <>
        <Result launch={launch} />
        {exit ? <Player id={id} startsAtEnd /> : <LiveTerminal id={id} />}
      </>
    );
  }
  return (
    <>
      <Result launch={launch} />
      <Empty icon="terminal" title={exit ? "It never started" : "It has not started yet"}>
        {!exit && depends_on.length > 0 && `It starts once the board has ${depends_on.join(" and ")}.`}
        {exit?.cause === "failed" && !launch.result_key && `The reason: ${exit.reason}.`}
      </Empty>
    </>
  );
}

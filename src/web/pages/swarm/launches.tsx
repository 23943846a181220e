import type { VNode } from "preact";
import { link, type Route } from "../../data/route.js";
import { useFirst } from "../../data/use-first.js";
import { useQuery } from "../../data/use-query.js";
import { Empty } from "../../ui/empty.js";
import { Loaded } from "../../ui/loaded.js";
import { familiesOf } from "./family.js";
import { LaunchDetail } from "./launch-detail.js";
import { LaunchState } from "./launch-state.js";

export function Launches({ id, params }: Route): VNode {
  const loading = useQuery("listLaunches", { all: true });
  const families = familiesOf(loading.data?.launches ?? []);
  const first = useFirst(
    loading.data &&
      [...families.flat().map(({ launch }) => launch), ...loading.data.launches].map((launch) => launch.id),
  );
  const shown = loading.data?.launches.find((launch) => launch.id === (id ?? first));
  const family = families.find((members) => members.some(({ launch }) => launch.agent === shown?.agent));

  return (
    <Loaded from={loading}>
      {() =>
        families.length === 0 ? (
          <Empty icon="terminal" title="Nothing has been launched">
            Launch one agent in a terminal, or start a swarm and let an orchestrator split the task.
          </Empty>
        ) : (
          <div class={id ? "split slim has-detail" : "split slim"}>
            <nav class="card list" aria-label="Launches">
              {families.flat().map(({ launch, depth }) => (
                <a
                  key={launch.id}
                  class="row lines launch"
                  style={{ "--depth": depth }}
                  href={link("swarm", launch.id)}
                  aria-current={launch === shown}
                >
                  <strong class="clip">{launch.agent}</strong>
                  <LaunchState launch={launch} />
                  <span class="muted clip snippet">{launch.task ?? launch.cwd}</span>
                </a>
              ))}
            </nav>
            <div class="detail stack tight">
              <a class="back" href={link("swarm")}>
                ← All agents
              </a>
              {shown && family ? (
                <LaunchDetail key={shown.id} launch={shown} family={family} showsPlan={params.show === "plan"} />
              ) : (
                <p class="loading">There is no such launch.</p>
              )}
            </div>
          </div>
        )
      }
    </Loaded>
  );
}

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { PlannedSlot } from "../../../operations/swarm/launch-team.js";
import { call } from "../../data/client.js";
import { go, link } from "../../data/route.js";
import { useQuery } from "../../data/use-query.js";
import { Badge } from "../../ui/badge.js";
import { Confirm } from "../../ui/dialog.js";
import { bind } from "../../ui/form.js";
import { Loaded } from "../../ui/loaded.js";
import { count } from "../../ui/words.js";
import { useMachine } from "./order-fields.js";
import { requireStarted } from "./started.js";

function launchedAmong(slots: PlannedSlot[]): string[] {
  return slots.filter(({ action }) => action === "launch").map(({ name }) => name);
}

/** Shows what would run where, before anything does. */
export function TeamDialog({ teams, onClose }: { teams: string[]; onClose(): void }): VNode {
  const [team, setTeam] = useState(teams[0] ?? "");
  const plan = useQuery("launchTeam", { team, dry_run: true }, { isLive: false });
  const due = launchedAmong(plan.data?.slots ?? []);
  const missing = useMachine().data?.engines.filter(({ present }) => !present) ?? [];
  const launch = async (): Promise<string> => {
    const names = launchedAmong((await call("launchTeam", { team, if_slots: due })).slots);
    await requireStarted(names);
    go(link("swarm"));
    return `Launched ${count(names.length, "agent")}`;
  };
  return (
    <Confirm title="Launch a team" verb="Launch" isDisabled={due.length === 0} onConfirm={launch} onClose={onClose}>
      <label>
        Team
        <select class="wide" {...bind(team, setTeam)}>
          {teams.map((name) => (
            <option key={name}>{name}</option>
          ))}
        </select>
      </label>
      <Loaded from={plan}>
        {({ slots }) => (
          <div class="card">
            {slots.map(({ name, engine, folder, action }) => (
              <div key={name} class="row">
                <strong>{name}</strong>
                <span class="muted clip grow">{[engine, folder].filter(Boolean).join(" · ")}</span>
                {action === "launch" && missing.some((each) => each.name === engine) ? (
                  <Badge tone="bad">{engine} is not installed</Badge>
                ) : action === "launch" ? (
                  <Badge tone="info">will be launched</Badge>
                ) : (
                  <Badge tone={action === "running" ? "plain" : "warn"}>{action}</Badge>
                )}
              </div>
            ))}
          </div>
        )}
      </Loaded>
    </Confirm>
  );
}

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { call } from "../../data/client.js";
import { go, link } from "../../data/route.js";
import { useQuery } from "../../data/use-query.js";
import { Badge } from "../../ui/badge.js";
import { Confirm } from "../../ui/dialog.js";
import { bind } from "../../ui/form.js";
import { Loaded } from "../../ui/loaded.js";
import { count } from "../../ui/words.js";

/** Shows what would run where, before anything does. */
export function TeamDialog({ teams, onClose }: { teams: string[]; onClose(): void }): VNode {
  const [team, setTeam] = useState(teams[0] ?? "");
  const plan = useQuery("launchTeam", { team, dry_run: true });
  const launch = async (): Promise<string> => {
    const { slots } = await call("launchTeam", { team });
    go(link("swarm"));
    return `Launched ${count(slots.filter(({ action }) => action === "launch").length, "agent")}`;
  };
  const isDue = plan.data?.slots.some(({ action }) => action === "launch");
  return (
    <Confirm title="Launch a team" verb="Launch" isDisabled={!isDue} onConfirm={launch} onClose={onClose}>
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
                {action === "launch" ? (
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

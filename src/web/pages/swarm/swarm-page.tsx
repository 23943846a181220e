import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { link, type Route } from "../../data/route.js";
import { useQuery } from "../../data/use-query.js";
import { Page } from "../../ui/page.js";
import { Tabs } from "../../ui/tabs.js";
import { Directions } from "./directions.js";
import { LaunchDialog, SwarmDialog } from "./launch-dialogs.js";
import { Launches } from "./launches.js";
import { Recordings } from "./recordings.js";
import { TeamDialog } from "./team-dialog.js";

const VIEWS = [
  { view: undefined, title: "Agents", View: Launches },
  { view: "directions", title: "Directions", View: Directions },
  { view: "recordings", title: "Recordings", View: Recordings },
] as const;

export function SwarmPage(route: Route): VNode {
  const [dialog, setDialog] = useState<"launch" | "team" | "swarm">();
  const teams = useQuery("listTeams", {}).data?.teams.map(({ name }) => name) ?? [];
  const current = VIEWS.find(({ view }) => view === route.params.view) ?? VIEWS[0];
  const tabs = VIEWS.map(({ view, title }) => ({
    title,
    href: link("swarm", undefined, { view }),
    isCurrent: view === current.view,
  }));
  const actions = (
    <>
      <Tabs label="Views" tabs={tabs} />
      <button type="button" onClick={() => setDialog("launch")}>
        Launch an agent
      </button>
      {teams.length > 0 && (
        <button type="button" onClick={() => setDialog("team")}>
          Launch a team
        </button>
      )}
      <button type="button" class="primary" onClick={() => setDialog("swarm")}>
        Start a swarm
      </button>
    </>
  );
  return (
    <Page title="Swarm" note="The agents that Postbook runs for you" actions={actions}>
      <current.View {...route} />
      {dialog === "launch" && <LaunchDialog onClose={() => setDialog(undefined)} />}
      {dialog === "team" && <TeamDialog teams={teams} onClose={() => setDialog(undefined)} />}
      {dialog === "swarm" && <SwarmDialog onClose={() => setDialog(undefined)} />}
    </Page>
  );
}

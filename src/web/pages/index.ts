import type { FunctionComponent } from "preact";
import type { Route } from "../data/route.js";
import type { IconName } from "../ui/icon.js";
import { BoardPage } from "./board/board-page.js";
import { FilesPage } from "./files/files-page.js";
import { HomePage } from "./home/home-page.js";
import { InstallPage } from "./install/install-page.js";
import { MailPage } from "./mail/mail-page.js";
import { SealedPage } from "./sealed/sealed-page.js";
import { SwarmPage } from "./swarm/swarm-page.js";
import { TeamPage } from "./team/team-page.js";
import { TimelinePage } from "./timeline/timeline-page.js";
import { WorkPage } from "./work/work-page.js";

export interface PageEntry {
  path: string;
  title: string;
  icon: IconName;
  /** Pressed after `g`. */
  key: string;
  View: FunctionComponent<Route>;
  /** Saved links and habits still lead here. */
  former?: { path: string; key: string };
}

/** The navigation, the routes and the shortcuts all come from this table. */
export const PAGES: PageEntry[] = [
  { path: "", title: "Home", icon: "home", key: "h", View: HomePage },
  { path: "team", title: "Team", icon: "team", key: "t", View: TeamPage },
  { path: "work", title: "Work", icon: "check", key: "w", View: WorkPage },
  { path: "swarm", title: "Swarm", icon: "terminal", key: "s", View: SwarmPage },
  { path: "mail", title: "Mail", icon: "mail", key: "m", View: MailPage },
  { path: "sealed", title: "Sealed", icon: "seal", key: "e", View: SealedPage },
  {
    path: "files",
    title: "Files",
    icon: "file",
    key: "f",
    View: FilesPage,
    former: { path: "reservations", key: "r" },
  },
  { path: "board", title: "Board", icon: "board", key: "b", View: BoardPage },
  { path: "timeline", title: "Timeline", icon: "timeline", key: "l", View: TimelinePage },
  { path: "install", title: "Install", icon: "plug", key: "i", View: InstallPage },
];

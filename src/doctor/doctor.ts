import type { Caller } from "../bus/caller.js";
import { openDoor } from "../bus/open-door.js";
import { checking, type Finding } from "../findings.js";
import { homeAsInstalled } from "../harnesses/setup/manifest.js";
import { homePath } from "../machine/paths.js";
import { backlog } from "../operations/mail/backlog.js";
import { sealedStatus } from "../operations/sealed/status.js";
import { listSessions } from "../operations/wake/list-sessions.js";
import { checkGuards, checkHarnesses } from "./harnesses.js";
import { checkSealedMail } from "./sealed.js";
import { checkBacklog, checkSessions } from "./sessions.js";
import { checkFaults, checkServer, checkSettings, checkStore } from "./store.js";

export interface Diagnosis {
  ok: boolean;
  findings: Finding[];
}

export async function diagnose(): Promise<Diagnosis> {
  const home = homePath();
  // What it looks at is open to anyone, so it needs no name and registers none.
  const caller: Caller = { surface: "cli" };
  let live: Finding[] = [];
  const store = await checking("Store", async () => {
    const door = await openDoor();
    try {
      const found = await checkStore(door);
      live = [
        ...checkSessions(await door.call(listSessions, {}, caller)),
        ...checkBacklog((await door.call(backlog, {}, caller)).mailboxes),
        ...checkSealedMail(await door.call(sealedStatus, {}, caller)),
      ];
      return found;
    } finally {
      await door.close();
    }
  });
  const findings = [
    ...store,
    ...checkSettings(home),
    ...(await checking("Harnesses", () => checkHarnesses(homeAsInstalled(home)))),
    ...(await checking("Guard", () => checkGuards(home))),
    ...checkServer(home),
    ...live,
    ...(await checking("Hooks", () => checkFaults(home))),
  ];
  return { ok: findings.every(({ status }) => status !== "fault"), findings };
}

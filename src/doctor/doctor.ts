import type { Caller } from "../bus/caller.js";
import { Dispatcher } from "../bus/dispatcher.js";
import { homePath } from "../bus/home-path.js";
import { backlog } from "../operations/mail/backlog.js";
import { sealedStatus } from "../operations/sealed/status.js";
import { listSessions } from "../operations/wake/list-sessions.js";
import { checking, type Finding } from "./finding.js";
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
    const dispatcher = await Dispatcher.open();
    try {
      const found = await checkStore(dispatcher.runtime);
      live = [
        ...checkSessions(await dispatcher.call(listSessions, {}, caller)),
        ...checkBacklog((await dispatcher.call(backlog, {}, caller)).mailboxes),
        ...checkSealedMail(await dispatcher.call(sealedStatus, {}, caller)),
      ];
      return found;
    } finally {
      await dispatcher.close();
    }
  });
  const findings = [
    ...store,
    ...checkSettings(home),
    ...(await checking("Harnesses", () => checkHarnesses(home))),
    ...(await checking("Guard", () => checkGuards(home))),
    ...checkServer(home),
    ...live,
    ...(await checking("Hooks", () => checkFaults(home))),
  ];
  return { ok: findings.every(({ status }) => status !== "fault"), findings };
}

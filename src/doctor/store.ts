import { statSync } from "node:fs";
import type { Door } from "../bus/door.js";
import { type Finding, fault, note, ok } from "../findings.js";
import { shellWord } from "../harnesses/setup/shell.js";
import { faultsPath, faultsSince } from "../machine/faults.js";
import { runningServer, storeInode } from "../machine/server-note.js";
import { examineStore, type StoreState } from "../operations/log/examine-store.js";
import { count } from "../phrases.js";
import { loadSettings, settingsPath } from "../settings.js";
import { VERSION } from "../version.js";

const MEBIBYTE = 1024 * 1024;
/** Far above what SQLite lets it reach, unless a reader never ends. */
const LARGE_WAL_BYTES = 256 * MEBIBYTE;
const DAY_MILLISECONDS = 24 * 60 * 60 * 1000;

/** Opening the store has already refused a Node or an SQLite that is not safe. */
export async function checkStore(door: Door): Promise<Finding[]> {
  const { home } = door;
  const { file, sqlite, events, backend, held_back, passed_over } = await door.call(examineStore, undefined);
  const bytes = (path: string): number => statSync(path, { throwIfNoEntry: false })?.size ?? 0;
  const wal = bytes(`${file}-wal`);
  const size = ((bytes(file) + wal) / MEBIBYTE).toFixed(1);
  return [
    ok("Versions", `Postbook ${VERSION}, Node ${process.versions.node}, SQLite ${sqlite}`),
    ok("Store", `${count(events, "event")}, ${size} MiB, in ${home.path}`),
    ...(backend ? [ok("Backend", backend)] : []),
    ...(held_back.length > 0 ? [notUpgraded(held_back)] : []),
    ...(passed_over
      ? [
          note(
            "Store",
            `It holds malformed events, from event ${passed_over.seq} on. They have no effect.`,
            "postbook verify",
          ),
        ]
      : []),
    ...(wal > LARGE_WAL_BYTES
      ? [
          fault(
            "Store",
            `Its WAL has grown to ${Math.round(wal / MEBIBYTE)} MiB.`,
            "End whatever keeps a read open, such as an sqlite3 shell.",
          ),
        ]
      : []),
    ...(statSync(home.path).mode & 0o077
      ? [fault("Store", "Other users can enter the home.", `chmod 700 ${shellWord(home.path)}`)]
      : []),
  ];
}

function notUpgraded(heldBack: StoreState["held_back"]): Finding {
  const features = [...new Set(heldBack.flatMap(({ feature }) => feature ?? []))];
  const consequence = features.length > 0 ? `these are off: ${features.join(", ")}` : "no feature needs one yet";
  return note(
    "Backend",
    `The shared log takes no new kind of event, so that older releases can use it; ${consequence}.`,
    "Once every machine has this release: postbook backend upgrade",
  );
}

export function checkSettings(home: string): Finding[] {
  const { settings, faults } = loadSettings(home);
  const unguarded = "Agents' changes are not recorded, guarded or copied.";
  return [
    ...faults.map(({ message, hint }) => fault("Settings", message, `${hint} The file is ${settingsPath(home)}.`)),
    ...(settings["changes.guard"] === "off" ? [note("Settings", unguarded, "postbook config changes.guard stop")] : []),
  ];
}

/** The latest fault of each hook and waker in the past day. */
export function checkFaults(home: string): Finding[] {
  // A process that an upgrade has left behind is named for as long as it runs, and is no fault once it has gone.
  const faults = faultsSince(Date.now() - DAY_MILLISECONDS, home).filter(({ code }) => code !== "store_newer");
  return [...new Map(faults.map((each) => [each.source, each])).values()].map(({ source, time, message, hint }) => {
    const times = count(faults.filter((other) => other.source === source).length, "time");
    return fault(source, `It failed ${times}, last at ${time}: ${message}`, `${hint} Then delete ${faultsPath(home)}.`);
  });
}

export function checkServer(home: string): Finding[] {
  const server = runningServer(home);
  if (!server) return [];
  const restart = "postbook serve --stop && postbook serve";
  if (server.version !== VERSION) return [fault("Server", `It still runs Postbook ${server.version}.`, restart)];
  if (server.store !== undefined && server.store !== storeInode(home))
    return [fault("Server", "Its store has been replaced, so it refuses every call.", restart)];
  return [ok("Server", server.origin)];
}

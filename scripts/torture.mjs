// Real processes against real faults: `npm run torture -- KILLS`. It ends with 0 only if nothing confirmed is lost.
import assert from "node:assert/strict";
import { execFile, execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { createScratch, POSTBOOK } from "./scratch.mjs";

const WRITERS = 16;
const WRITER = fileURLToPath(new URL("torture-writer.mjs", import.meta.url));
const [kills = "1000", isInside] = process.argv.slice(2);

// The disk that fills up is a mount that only this run can see.
if (!isInside) {
  const inside = ["--map-root-user", "--mount", process.execPath, process.argv[1], kills, "inside"];
  process.exit(spawnSync("unshare", inside, { stdio: "inherit" }).status ?? 1);
}
const scratch = createScratch();
const disk = scratch.folder("disk");
execFileSync("mount", ["-t", "tmpfs", "-o", "size=1g", "tmpfs", disk]);
const env = { ...scratch.env, POSTBOOK_HOME: join(disk, "home") };
const postbook = async (line) =>
  (await promisify(execFile)("sh", ["-c", `"$0" "$1" ${line}`, process.execPath, POSTBOOK], { env, cwd: scratch.root }))
    .stdout;

const confirmed = new Map();
const counts = { refusedForSpace: 0, retriesRecognised: 0 };
const writers = [];

/** A writer goes on from its first unconfirmed message, which may or may not have been stored. */
function start(number, next) {
  const child = spawn(process.execPath, [WRITER, `writer-${number}`, next], {
    env,
    cwd: scratch.root,
    stdio: ["ignore", "pipe", "inherit"],
  });
  const lines = createInterface(child.stdout);
  const writer = {
    child,
    next,
    closed: once(lines, "close"),
    writing: new Promise((resolve) => lines.on("line", (line) => line !== "full" && resolve())),
  };
  lines.on("line", (line) => {
    if (line === "full") return counts.refusedForSpace++;
    const { id, duplicate } = JSON.parse(line);
    confirmed.set(`writer-${number} ${writer.next++}`, id);
    counts.retriesRecognised += duplicate;
  });
  writers[number] = writer;
}

async function kill(number) {
  const writer = writers[number];
  await Promise.race([writer.writing, writer.closed]);
  await sleep(Math.random() * 20);
  assert.equal(writer.child.exitCode, null, "a writer ended by itself");
  writer.child.kill("SIGKILL");
  await writer.closed;
  return writer.next;
}

async function fillTheDisk() {
  const ballast = join(disk, "ballast");
  await once(spawn("sh", ["-c", 'cat /dev/zero > "$0"', ballast], { stdio: "ignore" }), "exit");
  while (counts.refusedForSpace < WRITERS) await sleep(50);
  rmSync(ballast);
}

try {
  for (let number = 0; number < WRITERS; number++) start(number, 0);
  let done = 0;
  const killUntil = (share) =>
    Promise.all(
      writers.map(async (_, number) => {
        while (done < share * Number(kills)) {
          done++;
          start(number, await kill(number));
        }
      }),
    );
  await killUntil(0.3);
  await fillTheDisk();
  await Promise.all([killUntil(0.6), postbook("replay"), postbook("export > middle.jsonl")]);
  await killUntil(1);
  await Promise.all(writers.map((_, number) => kill(number)));

  await postbook("export > end.jsonl");
  const stored = new Map();
  for (const line of readFileSync(join(scratch.root, "end.jsonl"), "utf8").trim().split("\n")) {
    const { id, type, content } = JSON.parse(line);
    if (type !== "message.sent") continue;
    const { body } = JSON.parse(content);
    assert(!stored.has(body), `${body} is stored twice`);
    stored.set(body, id);
  }
  for (const [body, id] of confirmed) assert.equal(stored.get(body), id, `${body} was confirmed, and is lost`);
  assert.equal(Number(await postbook("unread --as sink")), stored.size);
  const { head } = JSON.parse(await postbook("verify middle.jsonl --json"));
  await postbook(`verify --head ${head.seq}:${head.hash}`);
  console.log(
    JSON.stringify({ kills: done, confirmed: confirmed.size, stored: stored.size, ...counts, verified: true }),
  );
} finally {
  for (const { child } of writers) child.kill("SIGKILL");
  execFileSync("umount", ["--lazy", disk]);
  scratch.remove();
}

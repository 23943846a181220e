import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { get } from "node:http";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { POSTBOOK } from "../scripts/scratch.mjs";
import { mailbox } from "./measure.mjs";
import { body } from "./text.mjs";

const [STREAMS, STALLED, SENDERS, SENDS] = [200, 20, 32, 500];

export function residentMegabytes(pid) {
  return Number(execFileSync("ps", ["-o", "rss=", "-p", String(pid)])) / 1024;
}

export async function startServer(env, ...flags) {
  const child = spawn(process.execPath, [POSTBOOK, "serve", "--port", "0", "--json", ...flags], {
    env,
    stdio: ["ignore", "pipe", "inherit"],
  });
  const { origin, hash } = new URL(JSON.parse((await once(createInterface(child.stdout), "line"))[0]).url);
  return {
    child,
    api: `${origin}/api/v1`,
    key: hash.slice("#key=".length),
    stop: () => child.kill() && once(child, "exit"),
  };
}

export async function run(report) {
  const { bus, env } = await mailbox("sink");
  const { child, api, key, stop } = await startServer(env);
  const tokens = [];
  for (let n = 0; n < SENDERS; n++) tokens.push((await bus.registerSession({ name: `sender-${n}` })).token);

  // Half are the director's and get everything, and the others are the senders' own. A tenth never read.
  const streams = await Promise.all(
    Array.from({ length: STREAMS }, async (_, n) => {
      const isDirector = n < STREAMS / 2;
      const [response] = await once(
        get(`${api}/events`, {
          agent: false,
          headers: { authorization: `Bearer ${isDirector ? key : tokens[n % SENDERS]}` },
        }),
        "response",
      );
      const stream = {
        response: response.on("error", () => {}),
        missing: n < STALLED ? 0 : isDirector ? SENDERS * SENDS : SENDS,
      };
      if (n >= STALLED)
        createInterface(response)
          .on("error", () => {})
          .on("line", (line) => line.startsWith("data") && stream.missing--);
      return stream;
    }),
  );
  let refused = 0;
  const sendHalf = () =>
    Promise.all(
      tokens.map(async (token) => {
        for (let n = 0; n < SENDS / 2; n++) {
          const response = await fetch(`${api}/messages`, {
            method: "POST",
            headers: { authorization: `Bearer ${token}` },
            body: JSON.stringify({ to: "sink", body: body() }),
          });
          if ((await response.json()).error) refused++;
        }
      }),
    );
  await sendHalf();
  const halfway = residentMegabytes(child.pid);
  await sendHalf();
  for (let waits = 0; waits < 600 && streams.some(({ missing }) => missing > 0); waits++) await sleep(100);
  const atEnd = residentMegabytes(child.pid);
  for (const { response } of streams) response.destroy();
  await stop();

  report.limit(
    "200 streams and 32 senders: refused sends, and streams with an event too few or too many",
    refused + streams.filter(({ missing }) => missing).length,
    0,
    "",
  );
  report.limit(
    `The server's growth from 8,000 to 16,000 sends (from ${Math.round(halfway)} MB)`,
    atEnd - halfway,
    20,
    "MB",
  );
}

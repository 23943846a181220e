import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import WebSocket from "ws";
import { compare, mailbox, now } from "./measure.mjs";
import { residentMegabytes, startServer } from "./server.mjs";

const TERMINALS = 20;
const ROUNDS = 500;

export async function run(report) {
  const { bus, env, cwd } = await mailbox();
  const { child, api, key, stop } = await startServer(env);
  const headers = { authorization: `Bearer ${key}` };
  const director = bus.as("director", { cwd });
  const view = async (name, ...command) => {
    const { launch } = await director.launch({ name, command });
    while ((await bus.listLaunches()).launches.some(({ state }) => state !== "running")) await sleep(20);
    const socket = new WebSocket(`${api}/terminals/${launch.id}`, { headers }).on("error", () => {});
    await once(socket, "open");
    return socket;
  };
  const quiet = [];
  for (let n = 1; n < TERMINALS; n++) quiet.push(await view(`quiet-${n}`, "cat"));
  const echo = (round) => {
    const socket = quiet[round % quiet.length];
    socket.send(JSON.stringify({ type: "input", data: "x" }));
    return once(socket, "message");
  };
  const request = async () => void (await (await fetch(`${api}/agents`, { headers })).json());

  const calm = await compare(ROUNDS, { echo, request });
  const loud = await view("loud", "yes", "A line of output that never ends");
  let peak = 0;
  const sampler = setInterval(() => {
    peak = Math.max(peak, residentMegabytes(child.pid));
  }, 500);
  await sleep(20_000);
  let bytes = 0;
  loud.on("message", ({ length }) => {
    bytes += length;
  });
  const start = now();
  const flooded = await compare(ROUNDS, { echo, request });
  const megabytesPerSecond = bytes / 1000 / (now() - start);
  clearInterval(sampler);
  await stop();
  if (bytes === 0) throw new Error("The flood had stopped, so nothing was measured beside it.");

  const flood = `one flooding at ${megabytesPerSecond.toPrecision(2)} MB/s`;
  report(`A key's echo, with 20 terminals and ${flood}`, flooded.echo, "without the flood", calm.echo, 2);
  report("A request beside them", flooded.request, "without the flood", calm.request, 2);
  report.limit("The server's peak memory beside them", peak, 300, "MB");
}

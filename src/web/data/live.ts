import { access, directorKey } from "./access.js";
import { Cell } from "./cell.js";
import { json, request } from "./client.js";

/** A burst of events causes one refresh. */
const BURST_MILLISECONDS = 250;
/** Whether an agent is busy or idle is not an event, so that is polled. */
const POLL_MILLISECONDS = 4000;
const RETRY_MILLISECONDS = 1500;

export const connection = new Cell<"connecting" | "live" | "lost">("connecting");
/** Goes up whenever what is shown may be out of date. */
export const revision = new Cell(0);

let isRefreshDue = false;

export function refresh(): void {
  revision.set(revision.value + 1);
}

function refreshSoon(): void {
  if (isRefreshDue) return;
  isRefreshDue = true;
  setTimeout(() => {
    isRefreshDue = false;
    refresh();
  }, BURST_MILLISECONDS);
}

/** Keeps the page up to date, and returns the way to stop. */
export function goLive(): () => void {
  let stream = new AbortController();
  const restart = (): void => {
    stream.abort();
    stream = new AbortController();
    if (access.value !== "missing" && access.value !== "refused") void stayConnected(stream.signal);
  };
  const poll = setInterval(() => connection.value !== "lost" && refresh(), POLL_MILLISECONDS);
  const unsubscribe = access.subscribe(restart);
  document.addEventListener("visibilitychange", restart);
  restart();
  return () => {
    stream.abort();
    clearInterval(poll);
    unsubscribe();
    document.removeEventListener("visibilitychange", restart);
  };
}

async function stayConnected(signal: AbortSignal): Promise<void> {
  while (!signal.aborted) {
    try {
      await checkAccess(signal);
      // A browser has six connections to a server, so a hidden tab only polls.
      if (signal.aborted || document.hidden) return;
      await follow(signal);
    } catch {
      // A stream that fails is treated like one that ends.
    }
    if (signal.aborted) return;
    connection.set("lost");
    await new Promise((resolve) => setTimeout(resolve, RETRY_MILLISECONDS));
  }
}

/** Asked at every connection, since the server may have been restarted in the other mode. */
async function checkAccess(signal: AbortSignal): Promise<void> {
  const status = await json<{ director_key_configured: boolean }>("authentication-status", { signal });
  if (!status.director_key_configured) access.set("open");
  else if (access.value === "open") access.set("unknown");
  else access.set(directorKey() ? "keyed" : "missing");
}

/** An event only says that it is time to ask again, so nothing has to be resumed after a gap. */
async function follow(signal: AbortSignal): Promise<void> {
  const { body } = await request("events", { signal });
  const reader = (body as NonNullable<typeof body>).pipeThrough(new TextDecoderStream()).getReader();
  connection.set("live");
  refreshSoon();
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const hasEvent = /^[^:\n]/m.test(chunk.value);
    if (hasEvent) refreshSoon();
  }
}

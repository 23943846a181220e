import type { Results } from "../../api/http/results.js";
import { access, isReadByAnyone, settleOffer } from "./access.js";
import { Cell } from "./cell.js";
import { call, Refusal, request } from "./client.js";

/** A burst of events causes one refresh. */
const BURST_MILLISECONDS = 250;
/** Whether an agent is busy or idle is not an event, so that is polled. */
const POLL_MILLISECONDS = 4000;
const RETRY_MILLISECONDS = 1500;

export const connection = new Cell<"connecting" | "live" | "lost">("connecting");
/** Goes up whenever what is shown may be out of date. */
export const revision = new Cell(0);
/** Goes up whenever text may have been erased, which changes even the past. */
export const erasures = new Cell(0);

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
  const response = await request("authentication-status", { signal });
  const status: Results["authentication"] = await response.json();
  const isAccepted = (key: string): Promise<boolean> =>
    call("timeline", { limit: 1 }, { key, signal }).then(
      () => true,
      (error) => (error instanceof Refusal ? false : Promise.reject(error)),
    );
  isReadByAnyone.set(response.headers.get("Postbook-Tokens-Required") === "false");
  access.set(status.director_key_configured ? await settleOffer(isAccepted) : "open");
}

/** An event only says that it is time to ask again, so nothing has to be resumed after a gap. */
async function follow(signal: AbortSignal): Promise<void> {
  const { body } = await request("events", { signal });
  const reader = (body as NonNullable<typeof body>).pipeThrough(new TextDecoderStream()).getReader();
  if (connection.value !== "connecting") erasures.set(erasures.value + 1);
  connection.set("live");
  refreshSoon();
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const hasEvent = /^[^:\n]/m.test(chunk.value);
    if (hasEvent) refreshSoon();
    if (chunk.value.includes("content.redacted")) erasures.set(erasures.value + 1);
  }
}

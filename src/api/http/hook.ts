import { reportOf } from "../../harnesses/callers.js";
import { requireHarness } from "../../harnesses/catalog.js";
import type { HookEvent, Payload } from "../../harnesses/harness.js";
import { answerHook } from "../../wake/answer-hook.js";
import { authenticate } from "./credentials.js";
import type { Exchange, Route } from "./route.js";

const REMINDER = "Postbook: check your inbox.";

/** Without a harness, any request counts as a prompt and gets Postbook's own words. */
function eventOf(
  harness: string | undefined,
  payload: Payload,
  name: string | undefined,
): Omit<HookEvent, "id" | "cwd"> | { output: object } | undefined {
  return harness === undefined
    ? { moment: "boundary", reply: (answer) => answer }
    : requireHarness(harness).readHook?.(payload, name);
}

/** For a sandbox that has only curl. Anyone but a session gets a fixed reminder, which says nothing about any mail. */
async function handle({ request, door }: Exchange): Promise<object> {
  const { harness, event: name } = request.params as Record<string, string | undefined>;
  const event = eventOf(harness, request.body ?? {}, name);
  if (!event || "output" in event) return event?.output ?? {};
  const principal = await authenticate(request, door).catch(() => undefined);
  if (principal?.role !== "session")
    return event.reply(event.moment === "start" || event.moment === "boundary" ? { context: REMINDER } : {}) ?? {};

  // Its files are not on this machine, and its token outlasts one run of its harness.
  const moment: HookEvent["moment"] = event.moment === "end" ? "aside" : event.moment;
  const here = { ...event, starting: undefined, finished: undefined, findLastWords: undefined, moment };
  let output: object | undefined;
  await answerHook(here, { surface: "http", proven: principal.actor, activity: reportOf(event) }, door, (said) => {
    output = said;
  });
  return output ?? {};
}

export const HOOK_ROUTES: Route[] = Object.entries({
  "/hook": "Mail context for a session's token, and otherwise a fixed reminder.",
  "/hook/:harness": "The same, in that harness's hook dialect.",
  "/hook/:harness/:event": "The same, for a harness whose payloads do not name their event.",
}).map(([path, summary]) => ({ method: "post", path, roles: [], summary, handle }));

import type { RequestHandler } from "express";
import type { Caller } from "../../bus/caller.js";
import type { Dispatcher } from "../../bus/dispatcher.js";
import { requireHarness } from "../../harnesses/catalog.js";
import type { HookAnswer, HookEvent, Payload } from "../../harnesses/harness.js";
import { checkIn } from "../../operations/wake/check-in.js";
import { reportWake } from "../../operations/wake/report-wake.js";
import { loadSettings } from "../../settings.js";
import { authenticate } from "./credentials.js";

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
export function hookRoute(dispatcher: Dispatcher): RequestHandler<{ harness?: string; event?: string }> {
  const { runtime } = dispatcher;
  async function answerFor(
    { moment, state, error, isSubagent, isMute }: Omit<HookEvent, "id" | "cwd">,
    caller: Caller,
  ): Promise<HookAnswer> {
    const budget = loadSettings(runtime.home.path).settings["wake.budget"];
    const input = { moment: isSubagent || moment === "end" ? "aside" : moment, budget, is_late: isMute };
    const { context, wake } = await dispatcher.call(checkIn, input, {
      ...caller,
      activity: { state: isSubagent ? undefined : state, error },
    });
    if (wake)
      await dispatcher.call(
        reportWake,
        { upto_seq: wake.upto_seq, outcome: "delivered" },
        { ...caller, activity: { state: "busy" } },
      );
    return { context, continue_with: wake?.notice };
  }

  return async (request, response) => {
    const event = eventOf(request.params.harness, request.body ?? {}, request.params.event);
    if (!event || "output" in event) return void response.json(event?.output ?? {});
    const principal = await authenticate(request, runtime).catch(() => undefined);
    const reminder = event.moment === "start" || event.moment === "boundary" ? { context: REMINDER } : {};
    const answer =
      principal?.role === "session" ? await answerFor(event, { surface: "http", proven: principal.actor }) : reminder;
    response.json(event.reply(answer) ?? {});
  };
}

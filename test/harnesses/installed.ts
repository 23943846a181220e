import { expect } from "vitest";
import { sandbox } from "../support/sandbox.js";
import { stageFor } from "./rig/index.js";

/** The rig knows two versions of Pi. */
export const productOf = (name) => name.replace("-current", "");

/** A scratch user who has run `postbook install` for these harnesses. alice is another agent in the repository shop. */
export async function installed(...harnesses) {
  const box = sandbox();
  const cwd = box.repository("shop");
  const stage = await stageFor(box);
  for (const harness of harnesses.map(productOf)) {
    const scope = harness === "pi" ? "project" : "user";
    await box.json(["install", "--yes", "--writable-root", "--harness", harness, "--scope", scope], { cwd });
  }
  const bus = await box.bus({ agents: ["alice"], cwd });
  const session = async (name) => (await bus.listSessions()).sessions.find(({ agent }) => agent === name);
  return {
    box,
    cwd,
    stage,
    bus,
    session,
    alice: bus.as("alice"),
    /** Copilot takes a prompt before it has ended the conversation that was cleared, and that prompt gets a new name. */
    untilCleared: (harness) =>
      harness === "copilot" &&
      expect.poll(async () => (await bus.log({ type: "session.ended" })).events.length).toBeGreaterThan(0),
    untilWakeable: (name) =>
      expect.poll(() => session(name)).toMatchObject({ activity: "idle", waker: expect.any(String) }),
  };
}

/** A model that reads its inbox, and answers the request that it finds there. */
export const answering = (body) => [
  { tool: "inbox", input: {} },
  (request) => ({ tool: "reply", input: { id: [...request.matchAll(/messages\W+id\W+(\w{8,26})/g)].at(-1)[1], body } }),
  { text: "Answered" },
];

export async function started(harness, options, requests = 1) {
  const tui = await harness.open(options);
  await tui.prompt("Hello");
  await expect.poll(() => harness.requests).toHaveLength(requests);
  return tui;
}

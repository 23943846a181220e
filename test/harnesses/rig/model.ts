import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";

const OK = { text: "ok" };

/** A model that replies from scripts. Each has its own URL path, so that harnesses can share the model. */
export async function startModel(socket) {
  const parts = new Map();
  const faults = [];

  async function answer(request, response) {
    const body = await text(request);
    const part = parts.get(request.url.split("/")[1]);
    if (!part?.harness.api.endpoint.test(request.url)) return response.writeHead(404).end();
    const { api, calls } = part.harness;
    let step = OK;
    if (!api.isSideRequest(JSON.parse(body), request.headers)) {
      part.requests.push(body);
      step = part.steps.shift() ?? part.otherwise ?? OK;
      if (typeof step === "function") step = await step(body);
    }
    if ("status" in step) return refuse(response, step);
    const events = "text" in step ? api.say(step.text) : api.call(callFor(step, calls));
    response.writeHead(200, { "content-type": "text/event-stream" }).end(events.join(""));
  }

  const server = createServer((request, response) =>
    answer(request, response).catch((error) => {
      // A harness may hang up at any time. Any other error is the test's, and 400 keeps the harness from retrying.
      if (request.complete) faults.push(error);
      response.writeHead(400).end();
    }),
  );
  await once(server.listen(socket), "listening");
  onTestFinished(() => {
    server.close();
    server.closeAllConnections();
    if (faults.length > 0) throw faults[0];
  });

  return {
    addPart(harness) {
      const part = { id: `scripted-${parts.size + 1}`, harness, steps: [], requests: [] };
      parts.set(part.id, part);
      return part;
    },
  };
}

/** One body that all four APIs' clients read as an error. */
function refuse(response, { status, message }) {
  const error = { type: status === 400 ? "invalid_request_error" : "api_error", code: status, message };
  // A harness that retries by itself is spared its pauses.
  response
    .writeHead(status, { "content-type": "application/json", "retry-after-ms": "1" })
    .end(JSON.stringify({ type: "error", error }));
}

function callFor(step, calls) {
  if ("tool" in step) return calls.tool(step.tool, step.input ?? {});
  if ("write" in step) return calls.write(step.write, step.content ?? "");
  if ("shell" in step) return calls.shell(step.shell);
  if ("call" in step) return step.call;
  throw new Error(`This is not a step: ${JSON.stringify(step)}`);
}

import { createParser, type EventSourceMessage } from "eventsource-parser";
import { monotonicNow, sleep } from "../../machine/clock.js";

const START_MILLISECONDS = 60_000;
const RETRY_MILLISECONDS = 200;

/** The HTTP side of an engine that listens on loopback. */
export class EngineClient {
  private readonly origin: string;

  constructor(
    port: number,
    private readonly signal: AbortSignal,
    private readonly headers: Record<string, string> = {},
  ) {
    this.origin = `http://127.0.0.1:${port}`;
  }

  /** With a body it is a POST. Any status but a success is thrown. */
  async request(path: string, body?: object): Promise<Response> {
    const response = await fetch(`${this.origin}${path}`, {
      signal: this.signal,
      headers: { ...this.headers, "content-type": "application/json" },
      ...(body && { method: "POST", body: JSON.stringify(body) }),
    });
    if (response.ok) return response;
    await response.body?.cancel();
    throw new Error(`it answered ${path} with status ${response.status}`);
  }

  async untilAnswering(path: string): Promise<void> {
    const deadline = monotonicNow() + START_MILLISECONDS;
    for (;;) {
      try {
        return await (await this.request(path)).body?.cancel();
      } catch (error) {
        if (this.signal.aborted || monotonicNow() > deadline)
          throw new Error(`it did not come up on ${this.origin}: ${(error as Error).message}`);
        await sleep(RETRY_MILLISECONDS);
      }
    }
  }
}

/** Resolves when the stream ends, however it does. An event that is not a JSON object is passed over. */
export async function readEvents<Data>(
  response: Response,
  onEvent: (data: Data, name?: string) => void,
): Promise<void> {
  const parser = createParser({
    onEvent({ data, event }: EventSourceMessage) {
      const parsed = parseObject(data);
      if (parsed) onEvent(parsed as Data, event);
    },
  });
  const sink = new WritableStream<string>({ write: (text) => parser.feed(text) });
  await response.body
    ?.pipeThrough(new TextDecoderStream())
    .pipeTo(sink)
    .catch(() => {});
}

function parseObject(text: string): object | undefined {
  try {
    const value = JSON.parse(text);
    return typeof value === "object" ? value : undefined;
  } catch {
    return undefined;
  }
}

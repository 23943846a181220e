import { digestContent, hashEvent } from "../../src/events/hash.js";
import { newId } from "../../src/machine/random.js";

/** Records with valid hashes that follow this head, whatever they hold. `data` and `content` may be given as text. */
export function forge(head, events) {
  const text = (value) => (typeof value === "string" ? value : JSON.stringify(value));
  const salt = Buffer.alloc(16, 7);
  let previous = head;
  return events.map(({ data, content, ...given }) => {
    const prose = content === undefined || content === null ? null : text(content);
    const event = {
      ...{ id: newId(), version: 1, time: new Date().toISOString(), actor: "director", session: null, retry_key: null },
      ...given,
      seq: previous.seq + 1,
      data: text(data),
      content_digest: prose === null ? null : digestContent(salt, Buffer.from(prose)),
    };
    const hash = hashEvent(previous.hash, event);
    const record = {
      ...event,
      hash,
      previous_hash: previous.hash,
      salt: prose === null ? null : salt.toString("hex"),
      content: prose,
    };
    previous = record;
    return record;
  });
}

export const asExport = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join("");

// A long history is written as an export and imported, which is far quicker than sending it.
import { hash, randomBytes } from "node:crypto";
import { closeSync, openSync, writeSync } from "node:fs";
import { join } from "node:path";
import { ulid } from "ulid";
import { body } from "./text.mjs";

export const AGENTS = Array.from({ length: 10 }, (_, n) => `agent-${n}`);

/** Ten agents write to each other in turn, so each has a tenth unread. `more` may add events after each message. */
export function writeHistory(folder, messages, more = () => {}, textOf = body) {
  const file = join(folder, `history-${messages}.jsonl`);
  const descriptor = openSync(file, "w");
  let [seq, previous_hash] = [0, null];
  const append = (type, actor, fields, prose) => {
    const [content, salt] = prose ? [JSON.stringify(prose), randomBytes(16)] : [null, null];
    const content_digest = content && hash("sha256", Buffer.concat([salt, Buffer.from(content)]));
    const id = ulid(Date.now(), Math.random);
    const event = {
      seq: ++seq,
      id,
      type,
      version: 1,
      time: new Date().toISOString(),
      actor,
      session: null,
      retry_key: null,
      data: JSON.stringify(fields),
      content_digest,
    };
    const digest = hash("sha256", JSON.stringify([previous_hash, ...Object.values(event)]));
    writeSync(
      descriptor,
      `${JSON.stringify({ ...event, hash: digest, previous_hash, salt: salt?.toString("hex") ?? null, content })}\n`,
    );
    previous_hash = digest;
    return event;
  };
  const send = (from, to, text, fields = {}) =>
    append(
      "message.sent",
      from,
      { type: "note", sender_kind: "agent", recipients: [to], priority: 0, ...fields },
      { body: text },
    );

  append("log.created", "system", {});
  const ids = AGENTS.map((name) => append("agent.registered", "system", { name }).id);
  for (let n = 0; n < messages; n++) {
    const [from, to] = [n % 10, (n + 1) % 10];
    more(n, send(ids[from], ids[to], textOf(from, to)), { append, send, ids });
  }
  closeSync(descriptor);
  return file;
}

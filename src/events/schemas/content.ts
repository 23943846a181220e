import { about, fields, listOf, named, orNull, suchAs, TEXT } from "./shape.js";

const REQUEST = named("RequestFields", fields({ topic: TEXT }, { why: TEXT, files: listOf(TEXT) }));

const HANDOFF = named(
  "HandoffFields",
  fields({
    objective: TEXT,
    completed: listOf(TEXT),
    state: TEXT,
    files: listOf(fields({ path: TEXT, why: TEXT })),
    verification: TEXT,
    blockers: listOf(TEXT),
    next_action: TEXT,
  }),
);

const WIRE = named(
  "WireFields",
  about(
    "What a sealed message is called on the wire. An outsider may have chosen it, so it has to be erasable.",
    fields({ id: TEXT, thread: TEXT, kind: suchAs(["message", "task_request", "reply"]), in_reply_to: orNull(TEXT) }),
  ),
);

export const CONTENT = named(
  "Content",
  about(
    "An event's prose: everything that may have to be erased. Which fields it has depends on the event.",
    fields(
      {},
      {
        subject: TEXT,
        body: TEXT,
        request: REQUEST,
        handoff: HANDOFF,
        task: TEXT,
        charter: TEXT,
        reason: TEXT,
        value: TEXT,
        last_words: TEXT,
        command: about("A launch's command, or its engine's extra arguments", listOf(TEXT)),
        wire: WIRE,
        fingerprint: about(
          "A digest of a keyed command's input. It would confirm a guess at the text, so it is erased with it.",
          TEXT,
        ),
      },
    ),
  ),
);

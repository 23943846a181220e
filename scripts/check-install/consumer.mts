// What a user of the library writes. An expected error shows that a type has not become `any`.
import { type ErrorCode, open, PostbookError } from "postbook";
import { type Envelope, openEnvelope } from "postbook/sealed";

const bus = await open();
await bus.register("alice");
await bus.register("bob");
await bus.as("alice").send({ to: ["bob"], body: "Typed", priority: 1 });
const { messages } = await bus.as("bob").inbox();

// @ts-expect-error A send needs recipients.
const failure: unknown = await bus.as("alice").send({ body: "Lost" }).catch(Object);
const code: ErrorCode | undefined = failure instanceof PostbookError ? failure.code : undefined;
await bus.close();

// @ts-expect-error A sender is a name.
messages[0]?.from satisfies number | undefined;
// @ts-expect-error An envelope has fields.
({}) satisfies Envelope;

console.log(messages[0]?.from, code, typeof openEnvelope);

export { type Envelope, type Opened, openEnvelope } from "./envelope.js";

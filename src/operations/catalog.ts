// Every operation that takes a caller's input. They are plain exports, so that a bundle keeps only those it uses.

export { register } from "./agents/register.js";
export { configureDirections } from "./directions/configure-directions.js";
export { createDirection } from "./directions/create-direction.js";
export { diffDirection } from "./directions/diff-direction.js";
export { mergeDirection } from "./directions/merge-direction.js";
export { removeDirection } from "./directions/remove-direction.js";
export { authorize } from "./director/authorize.js";
export { findTerminal } from "./director/find-terminal.js";
export { glance } from "./director/glance.js";
export { upgradeBackend } from "./log/upgrade-backend.js";
export * from "./methods.js";
export { noteLastWords } from "./owed/last-words.js";
export { claim } from "./sessions/claim.js";
export { leave } from "./sessions/leave.js";
export { unclaim } from "./sessions/unclaim.js";
export { checkIn } from "./wake/check-in.js";
export { nextWake } from "./wake/next-wake.js";
export { ownSession } from "./wake/own-session.js";
export { reportWake } from "./wake/report-wake.js";

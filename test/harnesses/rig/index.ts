export { describeHarness } from "./describe-harness.js";
export { stageFor } from "./stage.js";

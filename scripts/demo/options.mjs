import { parseArgs } from "node:util";
import { POSTBOOK } from "../scratch.mjs";

/** `--program` plays the demo with an installed Postbook, in place of this checkout's. */
export const { dashboard, program } = parseArgs({
  options: { dashboard: { type: "boolean" }, program: { type: "string", default: POSTBOOK } },
}).values;

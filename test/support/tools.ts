import { join } from "node:path";
import { TOOL_BIN } from "../../scripts/install-tools.mjs";
import { describeWith } from "./needs.js";

/** A suite that needs one of the programs of scripts/install-tools.mjs. */
export function describeWithTool(name, title, suite) {
  describeWith(`${name} (node scripts/install-tools.mjs)`, ["test", "-x", join(TOOL_BIN, name)], title, suite);
}

export function withTools(box) {
  box.env.PATH = `${box.env.PATH}:${TOOL_BIN}`;
  return box;
}

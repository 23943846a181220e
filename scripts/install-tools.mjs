// Installs the programs that users run beside Postbook, and that Debian does not have.
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { installFromConda, installFromNpm, linkCommand, OUTSIDE } from "./outside-programs.mjs";

export const TOOLS = join(OUTSIDE, "tools");
export const TOOL_BIN = join(TOOLS, "bin");

// openapi-typescript does not run on the TypeScript that Postbook is written in.
const FROM_NPM = { husky: "9.1.7", "openapi-fetch": "0.17.0", "openapi-typescript": "7.13.0", typescript: "5.9.3" };
const FROM_CONDA = { actionlint: "actionlint", jj: "jujutsu", lefthook: "lefthook" };

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  installFromNpm(TOOLS, FROM_NPM);
  for (const command of ["husky", "openapi-typescript", "tsc"])
    linkCommand(TOOL_BIN, command, join(TOOLS, "node_modules/.bin", command));
  if (installFromConda(join(TOOLS, "conda"), FROM_CONDA))
    for (const command of Object.keys(FROM_CONDA)) linkCommand(TOOL_BIN, command, join(TOOLS, "conda/bin", command));
  console.log(`The tools are in ${TOOL_BIN}.`);
}

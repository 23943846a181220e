import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { fileURLToPath } from "node:url";

const at = (path) => fileURLToPath(new URL(path, import.meta.url));

export const IMITATION = at("imitation.cjs");
/** From this folder it still finds the installed packages. */
export const PROGRAM = at("../../../node_modules/.cache/postbook/macos/postbook.cjs");

/** Harnesses filter the variables of what they start, so the imitation is put into a copy of the program itself. */
export default function copyBuild() {
  rmSync(dirname(PROGRAM), { recursive: true, force: true });
  cpSync(at("../../../dist"), dirname(PROGRAM), { recursive: true });
  writeFileSync(PROGRAM, readFileSync(PROGRAM, "utf8").replace("\n", `\nrequire(${JSON.stringify(IMITATION)});\n`));
}

import { createInterface } from "node:readline/promises";
import { Writable } from "node:stream";
import { canAsk, typedLine } from "./confirm.js";
import { readText } from "./text-input.js";

/** The argument, or for none or `-` a line that is typed unseen or piped in. Those stay out of the shell's history. */
export async function secretOf(argument: string | undefined, prompt: string): Promise<string> {
  if (argument !== undefined && argument !== "-") return argument.trim();
  if (!canAsk()) return (await readText("-")).trim();
  const silence = new Writable({ write: (_chunk, _encoding, done) => done() });
  const terminal = createInterface({ input: process.stdin, output: silence, terminal: true });
  process.stderr.write(`${prompt}: `);
  const typed = await typedLine(terminal, "");
  process.stderr.write("\n");
  return typed;
}

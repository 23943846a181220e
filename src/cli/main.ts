import { commandWord } from "./command-word.js";
import { buildProgram } from "./program.js";
import { run } from "./run.js";

// As commander's default command, the overview would also answer every mistyped one.
const words = process.argv.slice(2);
if (commandWord(words) === "" && !words.some((word) => /^(-h|--help|-V|--version)$/.test(word)))
  process.argv.splice(2, 0, "overview");
void run(buildProgram());

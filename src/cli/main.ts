import { commandWord } from "./command-word.js";
import { putDailyFirst } from "./help.js";
import { buildProgram } from "./program.js";
import { run } from "./run.js";

const words = process.argv.slice(2);
const command = commandWord(words);
const program = buildProgram();
const rest = words.filter((_, index) => index !== words.indexOf("help"));
const topic = command === "help" ? commandWord(rest) : undefined;
if (topic !== "all") putDailyFirst(program);
if (topic === "all") {
  process.argv.splice(2, words.length, "--help");
} else if (topic !== undefined) {
  const isKnown = topic === "" || program.commands.some((each) => [each.name(), ...each.aliases()].includes(topic));
  // An unknown topic gets the error that an unknown command gets.
  process.argv.splice(2, words.length, ...rest, ...(isKnown ? ["--help"] : []));
}
// As commander's default command, the overview would also answer every mistyped one.
if (command === "" && !words.some((word) => /^(-h|--help|-V|--version)$/.test(word)))
  process.argv.splice(2, 0, "overview");
void run(program);

#!/usr/bin/env node
import { runBundle } from "./code-cache.js";
import { commandWord } from "./command-word.js";

/** The build puts the names of the commands in `cli.cjs` here, separated by spaces. */
declare const EVERYDAY_COMMANDS: string;

/** Start-up time is mostly the code that has to be read, so each kind of command gets a bundle of its own. */
function bundleFor(words: string[]): string {
  const command = commandWord(words);
  const isForHarness =
    /^(hook|waker|statusline)$/.test(words[0] ?? "") &&
    !words.some((word) => /^(-h|--help|--install|--uninstall)$/.test(word));
  if (isForHarness) return words[2] === "rewake" ? "waker.cjs" : `${command}.cjs`;
  if (command === "mcp" || command === "serve") return `${command}.cjs`;
  if (command === "relay") return "serve.cjs";
  return EVERYDAY_COMMANDS.split(" ").includes(command) ? "cli.cjs" : "full.cjs";
}

runBundle(bundleFor(process.argv.slice(2)));

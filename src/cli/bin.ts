#!/usr/bin/env node
import { runBundle } from "./code-cache.js";
import { commandWord } from "./command-word.js";

/** The commands that agents run all day. They need nothing that only `full.cjs` has. */
const EVERYDAY =
  /^(send|reply|request|handoff|inbox|read|thread|ack|wait|search|unread|reserve|release|reservations|board|agents|whoami|claim|status)$/;

/** Start-up time is mostly the code that has to be read, so each kind of command gets a bundle of its own. */
function bundleFor(words: string[]): string {
  const command = commandWord(words);
  const isForHarness =
    /^(hook|waker|statusline)$/.test(words[0] ?? "") &&
    !words.some((word) => /^(-h|--help|--install|--uninstall)$/.test(word));
  if (isForHarness) return words[2] === "rewake" ? "waker.cjs" : `${command}.cjs`;
  if (command === "mcp" || command === "serve") return `${command}.cjs`;
  if (command === "relay") return "serve.cjs";
  return EVERYDAY.test(command) ? "cli.cjs" : "full.cjs";
}

runBundle(bundleFor(process.argv.slice(2)));

#!/usr/bin/env node
import { readFileSync } from "node:fs";
import { unsupportedPlatform } from "../machine/platform.js";
import { runBundle } from "./code-cache.js";
import { commandWord } from "./command-word.js";
import { kindOfHook } from "./hook-kind.js";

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

/** A hook must end well whatever happens. With no input, it records that as its fault. */
function readHookInput(): string {
  try {
    return readFileSync(0, "utf8");
  } catch {
    return "";
  }
}

const refusal = unsupportedPlatform();
if (refusal) {
  console.error(`postbook: ${refusal.message} ${refusal.hint}`);
  process.exit(1);
}

// They are for a package's author, and Node would print them among a command's output.
process.noDeprecation = true;

const words = process.argv.slice(2);
const bundle = bundleFor(words);
const input = bundle === "hook.cjs" ? readHookInput() : undefined;
runBundle(bundle, input === undefined ? undefined : { input, kind: kindOfHook(input, words[2]) });

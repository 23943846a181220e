import { spawnSync } from "node:child_process";

/** What installed hooks and plugins run. The launcher takes these itself, so commander's tree says nothing of them. */
const HARNESS_COMMANDS = {
  "hook HARNESS": ["hook", "claude-code"],
  "hook HARNESS rewake": ["hook", "claude-code", "rewake"],
  statusline: ["statusline"],
  "waker HARNESS PAYLOAD": ["waker", "pi", '{"session_id":"one","cwd":"."}'],
};

const withChoices = (name, choices = []) => [name, ...choices.map((choice) => `${name} = ${choice}`)];

/** Hidden commands and flags too. */
export function commandNames(command, parent = "command") {
  return [command.name(), ...command.aliases()].flatMap((word) => {
    const name = `${parent} ${word}`;
    return [
      name,
      ...command.registeredArguments.flatMap((argument, index) =>
        withChoices(`${name} argument ${index + 1} ${argument.name()}`, argument.argChoices),
      ),
      ...command.options.flatMap(({ short, long, argChoices }) =>
        [short, long].filter(Boolean).flatMap((flag) => withChoices(`${name} ${flag}`, argChoices)),
      ),
      ...command.commands.flatMap((child) => commandNames(child, name)),
    ];
  });
}

export function harnessCommandNames(program, { root, env }) {
  const runs = (words) =>
    spawnSync(process.execPath, [program, ...words], { cwd: root, env, input: "{}" }).status === 0;
  return Object.entries(HARNESS_COMMANDS)
    .filter(([, words]) => runs(words))
    .map(([form]) => `harness command ${form}`);
}

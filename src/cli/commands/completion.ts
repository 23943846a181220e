import { Argument, type Command } from "commander";
import { complete } from "../completion/complete.js";
import { SCRIPTS, SHELLS, type Shell } from "../completion/scripts.js";
import { subcommand } from "../help.js";
import { print } from "../output.js";

export function addCompletionCommand(program: Command): void {
  subcommand(
    program,
    "completion",
    "Print the script that lets Tab complete in your shell",
    'eval "$(postbook completion bash)"   # in ~/.bashrc',
    'eval "$(postbook completion zsh)"    # in ~/.zshrc, after compinit',
    "postbook completion fish | source    # in ~/.config/fish/config.fish",
  )
    .addArgument(new Argument("<shell>", "the one that you use").choices(SHELLS))
    .argument("[words...]", "for that script: print what the last of these may become")
    .action(async (shell: Shell, words: string[]) =>
      print(words.length > 0 ? (await complete(program, words)).join("\n") : SCRIPTS[shell]),
    );
}

import { commandsIn, type SimpleCommand } from "./commands.js";
import { gitCommandOf } from "./git-command.js";
import { isJudged, type Threat, threatsOf } from "./threats.js";

/** What can be told of a shell script without running it. */
export interface Script {
  commands: SimpleCommand[];
  threats: Threat[];
  /** The folders that its git commands work on. */
  gitFolders: string[];
  runsJudgedGit: boolean;
  mayRemove: boolean;
}

export function readScript(script: string, folder: string): Script {
  const commands = commandsIn(script, folder);
  const gits = commands.flatMap((command) => gitCommandOf(command) ?? []);
  const threats = threatsOf(gits);
  const gitFolders = [...gits, ...threats].map((each) => each.folder);
  return { commands, threats, gitFolders, runsJudgedGit: gits.some(isJudged), mayRemove: commands.some(isRemoving) };
}

function isRemoving({ program, args }: SimpleCommand): boolean {
  return /^(rm|mv|unlink|trash)$/.test(program) || args.some((word) => /^(rm|mv|-delete|clean)$/.test(word));
}

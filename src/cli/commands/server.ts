import type { Command } from "commander";
import * as OPERATIONS from "../../operations/catalog.js";
import { host, port } from "../arguments.js";
import { subcommand } from "../help.js";
import { perform } from "../perform.js";
import { renderIssued, renderTokens } from "../render/tokens.js";
import { count } from "../render/words.js";
import { serve } from "../serving.js";

const DEFAULT_PORT = 7678;

export function addServerCommands(program: Command): void {
  subcommand(
    program,
    "serve",
    "Serve the dashboard and the HTTP API, and be a hub",
    "postbook serve",
    "postbook serve --host 0.0.0.0",
    "postbook serve --stop",
  )
    .option("--port <n>", "0 takes any that is free", port, DEFAULT_PORT)
    .option("--host <address>", "also be a hub for other machines, on this address; 0.0.0.0 is all", host)
    .option("--stop", "stop the server that is running")
    .option("--rotate-key", "replace the director key first")
    .action(serve);

  const actor = subcommand(program, "actor", "Let an outside tool join over HTTP", "postbook actor create ci");
  subcommand(actor, "create <name>", "Make an external actor, and show its token", "postbook actor create ci").action(
    (name, _options, command) => perform(command, OPERATIONS.createActor, { name }, renderIssued),
  );

  const token = subcommand(
    program,
    "token",
    "Issue, list, rotate and revoke tokens",
    "postbook token create sandbox --repo .",
    "postbook token list",
  );
  subcommand(
    token,
    "create <agent>",
    "Start a session that acts as this agent over HTTP",
    "postbook token create sandbox --repo .",
  )
    .option("--repo <repo>", "a repository's name, or a folder")
    .option("--force", "take the name from a live session")
    .action((name, options, command) =>
      perform(command, OPERATIONS.registerSession, { ...options, name }, renderIssued),
    );
  subcommand(token, "list", "Show who holds one", "postbook token list").action((_options, command) =>
    perform(command, OPERATIONS.listTokens, {}, renderTokens),
  );
  subcommand(token, "rotate <name>", "Replace one", "postbook token rotate ci").action((name, _options, command) =>
    perform(command, OPERATIONS.rotateToken, { name }, renderIssued),
  );
  subcommand(token, "revoke <name>", "End one, and its session", "postbook token revoke ci").action(
    (name, _options, command) =>
      perform(command, OPERATIONS.revokeToken, { name }, ({ revoked }) => `Revoked ${count(revoked, "token")}.`),
  );
}

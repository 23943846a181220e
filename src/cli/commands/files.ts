import type { Command } from "commander";
import * as OPERATIONS from "../../operations/catalog.js";
import { duration } from "../arguments.js";
import { subcommand } from "../help.js";
import { perform } from "../perform.js";
import { renderReleased, renderReservations, renderReserved } from "../render/files.js";

export function addFileCommands(program: Command): void {
  subcommand(
    program,
    "reserve <paths...>",
    "Reserve files, folders or globs; all of them or none",
    "postbook reserve src/auth 'test/**/*auth*' --reason \"Token refresh\"",
    "postbook reserve package.json --queue && postbook wait",
  )
    .option("--shared", "let others share them, and keep exclusive holders out")
    .option("--ttl <duration>", "how long it lasts without activity (default 1h)", duration)
    .option("--reason <text>", "what others see when they are refused")
    .option("--queue", "if they are taken, get them in turn")
    .action((paths, { ttl, ...rest }, command) =>
      perform(command, OPERATIONS.reserve, { ...rest, paths, ttl_s: ttl }, renderReserved),
    );

  subcommand(
    program,
    "release [paths...]",
    "Give up reservations and places in the queue, by path or id, or all",
    "postbook release src/auth",
    "postbook release --of bob   # as the director",
  )
    .option("--of <agent>", "as the director, release that agent's")
    .action((paths, options, command) => perform(command, OPERATIONS.release, { ...options, paths }, renderReleased));

  subcommand(
    program,
    "reservations [paths...]",
    "Show who holds what here, and the queue",
    "postbook reservations src/auth.ts",
  )
    .option("--all", "in every repository")
    .action((paths, options, command) =>
      perform(command, OPERATIONS.listReservations, { ...options, paths }, renderReservations),
    );
}

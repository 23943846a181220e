import { once } from "node:events";
import { type Command, Option } from "commander";
import { EVENT_VERSIONS, type StoredType } from "../../events/catalog.js";
import { type ExportedEvent, readExport } from "../../events/export-file.js";
import { faultOf } from "../../events/faults.js";
import { harmless } from "../../harmless.js";
import { LIMITS } from "../../limits.js";
import { prepareHome } from "../../machine/home.js";
import { runningServer } from "../../machine/server-note.js";
import * as OPERATIONS from "../../operations/catalog.js";
import { EXPORT_FORMATS, type ExportPage } from "../../operations/export/export-page.js";
import { importFile } from "../../operations/log/import.js";
import { chainCheckFor, type Verification } from "../../operations/log/verify.js";
import type { PassedOver } from "../../projections/passed-over.js";
import { restore } from "../../store/restore.js";
import { subcommand } from "../help.js";
import { stopWriting } from "../output.js";
import { asDirector, perform, requireOutsideHarness, requirePresent, show, withBus } from "../perform.js";
import { renderRedaction, renderRestoration, renderVerification } from "../render/log.js";
import { count, folder, joined } from "../render/words.js";
import { withFilters } from "./log-filters.js";

export function addAuditCommands(program: Command): void {
  withFilters(
    subcommand(
      program,
      "export",
      "Write the log to standard output",
      "postbook export > log.jsonl",
      "postbook export --format mbox --agent bob --since 7d > bob.mbox",
    ),
  )
    .addOption(
      new Option("--format <format>", "only jsonl can be verified and imported")
        .choices(EXPORT_FORMATS)
        .default("jsonl"),
    )
    .action(exportLog);

  subcommand(
    program,
    "import <file>",
    "Fill an empty home from a whole JSON Lines export",
    "POSTBOOK_HOME=~/restored postbook import log.jsonl",
  ).action((file, _options, command) =>
    asDirector(command, async (_call, door) => {
      const head = await door.call(importFile, file);
      show(
        command,
        { events: head.seq, head },
        () => `Imported ${count(head.seq, "event")}.\nHead: ${head.seq}:${head.hash}`,
      );
    }),
  );

  subcommand(
    program,
    "verify [file]",
    "Check the file, the chain and the projections, or an export",
    "postbook verify",
    "postbook verify log.jsonl --head 42:9f86d081...",
  )
    .option("--head <position:hash>", "also check that it passes through this head, saved earlier")
    .action(async (file, { head }, command) =>
      file === undefined
        ? perform(command, OPERATIONS.verify, { head }, renderVerification)
        : show(command, await verifyExport(file, head), renderVerification),
    );

  subcommand(
    program,
    "redact <id>",
    "Erase an event's text for good",
    'postbook redact 7K3M9QXA --reason "It held an API key"',
  )
    .requiredOption("--reason <text>", "why; this is logged")
    .action((id, options, command) => perform(command, OPERATIONS.redact, { ...options, id }, renderRedaction));

  subcommand(
    program,
    "backup <file>",
    "Copy the store while it is in use",
    "postbook backup ~/postbook-monday.db",
  ).action((file, _options, command) =>
    perform(command, OPERATIONS.backup, { file }, (made) =>
      joined("\n", `Wrote ${folder(made.file)}.`, "`postbook restore FILE` puts it back.", made.note),
    ),
  );

  subcommand(
    program,
    "restore [file]",
    "Put a backup or an export in the store's place, and set the old store aside",
    "postbook restore ~/postbook-monday.db",
    "postbook restore --salvage",
  )
    .option("--salvage", "with no backup: keep a damaged log up to its first fault")
    .action(async (file, { salvage = false }, command) => {
      if (salvage === (file !== undefined)) command.error("Give either a file or --salvage.");
      // The key would be kept in the very log that is replaced.
      if (command.optsWithGlobals().retryKey)
        command.error("restore cannot recognise a repeat, so leave out --retry-key.");
      requirePresent(command);
      requireOutsideHarness(command.optsWithGlobals().as);
      const home = prepareHome();
      const restored = await restore(file, home);
      show(command, restored, (result) => renderRestoration(result, runningServer(home.path) !== undefined));
    });
}

function exportLog(options: object, command: Command): Promise<void> {
  return withBus(command, async (call) => {
    const { stdout } = process;
    stdout.on("error", stopWriting);
    let page: ExportPage = { text: "", position: 0, more: true };
    while (page.more) {
      page = await call(OPERATIONS.exportPage, { ...options, after: page.position });
      if (!stdout.write(stdout.isTTY ? harmless(page.text) : page.text)) await once(stdout, "drain");
    }
  });
}

async function verifyExport(file: string, head: string | undefined): Promise<Verification> {
  const check = chainCheckFor(head);
  let events = 0;
  const passed_over: PassedOver[] = [];
  const onBatch = (batch: ExportedEvent[]): void => {
    events += batch.length;
    for (const entry of batch) {
      const fault = passed_over.length < LIMITS.pageItems && shapeFault(entry);
      if (fault) passed_over.push({ seq: entry.event.seq, type: entry.event.type, fault });
    }
  };
  const isWhole = await readExport(file, check, { allowsGaps: true, onBatch });
  return {
    ok: true,
    head: check.head,
    events,
    projections: [],
    ...(passed_over.length > 0 && { passed_over }),
    ...(!isWhole && { filtered: true }),
  };
}

/** What an event refers to is known only to a store, and the shape of a later release's event only to that. */
function shapeFault(entry: ExportedEvent): string | undefined {
  const { type, version } = entry.event;
  return version <= EVENT_VERSIONS[type as StoredType] ? faultOf(entry, { exists: () => true }) : undefined;
}

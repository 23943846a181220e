import { once } from "node:events";
import { type Command, Option } from "commander";
import { readExport } from "../../events/export-file.js";
import * as OPERATIONS from "../../operations/catalog.js";
import { EXPORT_FORMATS, type ExportPage } from "../../operations/export/export-page.js";
import { importFile } from "../../operations/log/import.js";
import { chainCheckFor, type Verification } from "../../operations/log/verify.js";
import { subcommand } from "../help.js";
import { stopWriting } from "../output.js";
import { asDirector, perform, show, withBus } from "../perform.js";
import { harmless } from "../render/harmless.js";
import { renderRedaction, renderVerification } from "../render/log.js";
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
    "Check the chain and the projections, or an export",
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
      joined(
        "\n",
        `Wrote ${folder(made.file)}.`,
        "To restore it, copy it into an empty home as postbook.db.",
        made.note,
      ),
    ),
  );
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
  const isWhole = await readExport(file, check, { allowsGaps: true, onBatch: (batch) => (events += batch.length) });
  return { ok: true, head: check.head, events, projections: [], ...(!isWhole && { filtered: true }) };
}

import type { Connection } from "./connection.js";
import type { StoredEvent } from "./event.js";
import { digestContent, hashEvent } from "./hash.js";
import { type Head, isErased, type LogReader } from "./log.js";

const BATCH_EVENTS = 2000;

export interface ChainReport {
  /** The last event that is sound. */
  head: Head;
  fault?: string;
}

/** Checks every link and content digest, in short reads so that the WAL can still be reset. */
export async function verifyChain(connection: Connection, log: LogReader): Promise<ChainReport> {
  const report: ChainReport = { head: { seq: 0, hash: null } };
  const checkBatch = (): boolean => {
    const batch = log.storedAfter(report.head.seq, BATCH_EVENTS);
    for (const event of batch) {
      const fault = linkFault(report.head, event) ?? contentFault(log, event);
      if (fault) {
        report.fault = fault;
        return false;
      }
      report.head = { seq: event.seq, hash: event.hash };
    }
    return batch.length === BATCH_EVENTS;
  };
  while (await connection.read(checkBatch));
  return report;
}

function linkFault(previous: Head, event: StoredEvent): string | undefined {
  if (event.seq !== previous.seq + 1) return `Event ${previous.seq + 1} is missing.`;
  if (event.hash !== hashEvent(previous.hash, event)) return `Event ${event.seq} does not match its hash.`;
  return undefined;
}

function contentFault(log: LogReader, { seq, content_digest }: StoredEvent): string | undefined {
  const content = log.storedContent(seq);
  if (content_digest === null) return content && `Event ${seq} has content that its hash does not cover.`;
  if (!content || isErased(content)) return `The content of event ${seq} is missing.`;
  if (digestContent(content.salt, content.bytes) === content_digest) return undefined;
  return `The content of event ${seq} does not match its digest.`;
}

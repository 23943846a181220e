import { monotonicNow } from "../machine/clock.js";
import type { Connection } from "./connection.js";
import type { StoredEvent } from "./event.js";
import { digestContent, hashEvent } from "./hash.js";
import { type Head, isErased, type LogReader, type StoredContent } from "./log.js";

const BATCH_EVENTS = 500;
const STEP_MILLISECONDS = 25;

export class ChainFault extends Error {}

/** The chain may hold a malformed redaction, and that explains nothing. */
function erasedBy({ data }: StoredEvent): number[] {
  try {
    return [...JSON.parse(data).seqs];
  } catch {
    return [];
  }
}

/** Checks events one after another, wherever they come from. */
export class ChainCheck {
  /** The last event that is sound. */
  head: Head = { seq: 0, hash: null };
  /** Erased content that no redaction has named yet. */
  readonly unexplained = new Set<number>();
  private hasMetSaved = false;

  /** `saved` is a head from earlier, which the chain must pass through. Its position may be unknown. */
  constructor(private readonly saved?: { seq: number | undefined; hash: string }) {}

  /** Goes on after a gap, as in a filtered export. */
  skipTo(head: Head): void {
    this.head = head;
  }

  add(event: StoredEvent, content: StoredContent | undefined): void {
    const { seq, hash, content_digest } = event;
    if (seq !== this.head.seq + 1) throw new ChainFault(`Event ${this.head.seq + 1} is missing.`);
    if (hash !== hashEvent(this.head.hash, event)) throw new ChainFault(`Event ${seq} does not match its hash.`);
    if (content && content_digest === null)
      throw new ChainFault(`Event ${seq} has content that its hash does not cover.`);
    if (!content && content_digest !== null) throw new ChainFault(`The content of event ${seq} is missing.`);
    if (content && isErased(content)) this.unexplained.add(seq);
    else if (content && digestContent(content.salt, content.bytes) !== content_digest) {
      throw new ChainFault(`The content of event ${seq} does not match its digest.`);
    }
    if (event.type === "content.redacted") for (const erased of erasedBy(event)) this.unexplained.delete(erased);
    this.hasMetSaved ||= hash === this.saved?.hash && seq === (this.saved.seq ?? seq);
    if (seq === this.saved?.seq && !this.hasMetSaved) {
      throw new ChainFault(
        `Event ${seq} is not the one of the saved head: the chain has been rewritten, or is another log's.`,
      );
    }
    this.head = { seq, hash };
  }

  /** `isWhole` is false for a selection, which may lack the redaction that explains an erasure. */
  finish(isWhole = true): void {
    const [erased] = this.unexplained;
    if (isWhole && erased)
      throw new ChainFault(`The content of event ${erased} is missing, and no redaction names it.`);
    if (this.saved && !this.hasMetSaved) {
      throw new ChainFault(
        `The log ends at event ${this.head.seq} without the saved head: its tail has been cut off or rewritten.`,
      );
    }
  }
}

/** Checks a store's log in short reads, so that the WAL can still be reset and other callers are served. */
export async function verifyChain(connection: Connection, log: LogReader, check: ChainCheck): Promise<void> {
  const checkSome = (): boolean => {
    const deadline = monotonicNow() + STEP_MILLISECONDS;
    for (const event of log.storedAfter(check.head.seq, BATCH_EVENTS)) {
      check.add(event, log.storedContent(event.seq));
      if (monotonicNow() > deadline) break;
    }
    return check.head.seq < log.head().seq;
  };
  while (await connection.read(checkSome)) await new Promise(setImmediate);
  check.finish();
}

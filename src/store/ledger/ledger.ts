import { statSync } from "node:fs";
import { join } from "node:path";
import { errorCode, PostbookError } from "../../errors.js";
import { Connection } from "../../events/connection.js";

/**
 * What this machine alone knows about agents' changes: copies of files, and who ran a tool when. It changes at every
 * edit and holds files' contents, so it is a database of its own, and never reaches the log or a hub.
 */
export type Ledger = Connection;

const SCHEMA = `
  CREATE TABLE IF NOT EXISTS calls (
    worktree TEXT NOT NULL, session TEXT NOT NULL, agent TEXT, kind TEXT NOT NULL, digest INTEGER NOT NULL,
    path TEXT, stamp TEXT, is_subagent INTEGER NOT NULL, is_sure INTEGER NOT NULL DEFAULT 1,
    started_at REAL NOT NULL, ended_at REAL
  ) STRICT;
  CREATE INDEX IF NOT EXISTS calls_open ON calls (session) WHERE ended_at IS NULL;
  CREATE TABLE IF NOT EXISTS copies (
    id INTEGER PRIMARY KEY AUTOINCREMENT, worktree TEXT NOT NULL, path TEXT NOT NULL, origin TEXT, repository TEXT NOT NULL,
    agent TEXT, base TEXT, stamp TEXT NOT NULL, mode INTEGER, bytes INTEGER, taken_at REAL NOT NULL,
    lost_at REAL, lost_by TEXT, stash TEXT, UNIQUE (worktree, path, origin)
  ) STRICT;
  CREATE TABLE IF NOT EXISTS contents (
    copy INTEGER PRIMARY KEY REFERENCES copies ON DELETE CASCADE, content BLOB NOT NULL
  ) STRICT;
  CREATE TABLE IF NOT EXISTS seen (
    worktree TEXT NOT NULL, agent TEXT NOT NULL, path TEXT NOT NULL, stamp TEXT NOT NULL, at REAL NOT NULL,
    PRIMARY KEY (worktree, agent, path)
  ) STRICT, WITHOUT ROWID;
  CREATE TABLE IF NOT EXISTS stops (
    session TEXT NOT NULL, subject TEXT NOT NULL, digest INTEGER NOT NULL, state TEXT NOT NULL, at REAL NOT NULL,
    PRIMARY KEY (session, subject)
  ) STRICT, WITHOUT ROWID;
  CREATE TABLE IF NOT EXISTS stashes (
    common TEXT NOT NULL, id TEXT NOT NULL, agent TEXT, PRIMARY KEY (common, id)
  ) STRICT, WITHOUT ROWID;
  CREATE TABLE IF NOT EXISTS worktrees (
    worktree TEXT PRIMARY KEY, due_since REAL, asked_at REAL, looked_at REAL, is_compared INTEGER NOT NULL DEFAULT 1,
    head TEXT, branch TEXT, head_seen_at REAL, fingerprint INTEGER
  ) STRICT, WITHOUT ROWID;
  CREATE TABLE IF NOT EXISTS watcher (one INTEGER PRIMARY KEY, pid INTEGER NOT NULL) STRICT;
  PRAGMA user_version = 1;`;

/** Its writes are brief and not synced, so SQLite's own waiting will do. */
const SETTINGS = "PRAGMA synchronous = NORMAL; PRAGMA busy_timeout = 500; PRAGMA wal_autocheckpoint = 200;";

export function ledgerPath(home: string): string {
  return join(home, "changes.db");
}

function inodeOf(home: string): number | undefined {
  return statSync(ledgerPath(home), { throwIfNoEntry: false })?.ino;
}

export function hasLedger(home: string): boolean {
  return inodeOf(home) !== undefined;
}

/** Says what to do about a ledger that is damaged. Any other error is passed on. */
function explainLedgerError(error: unknown, home: string): unknown {
  if (!/^(SQLITE_(CORRUPT|NOTADB)|store_damaged)/.test(errorCode(error))) return error;
  const hint = `Run \`rm '${ledgerPath(home)}'*\`. That loses the copies of agents' files, and no mail.`;
  return new PostbookError("store_damaged", `${ledgerPath(home)} is damaged.`, hint, { cause: error });
}

/** Opens the ledger when it is first needed, and again if it has been deleted since. */
export class LedgerFile {
  private opened: Promise<Ledger> | undefined;
  private inode: number | undefined;

  constructor(private readonly home: string) {}

  open(): Promise<Ledger> {
    const isGone = this.inode !== undefined && this.inode !== inodeOf(this.home);
    if (isGone || !this.opened) this.opened = this.close().then(() => this.connect());
    return this.opened;
  }

  private async connect(): Promise<Ledger> {
    try {
      const ledger = await Connection.open(ledgerPath(this.home));
      ledger.database.exec(SETTINGS);
      if (ledger.value("PRAGMA user_version") === 0) await ledger.write(() => ledger.database.exec(SCHEMA));
      this.inode = inodeOf(this.home);
      return ledger;
    } catch (error) {
      this.opened = undefined;
      throw explainLedgerError(error, this.home);
    }
  }

  async close(): Promise<void> {
    this.inode = undefined;
    (await this.opened?.catch(() => undefined))?.close();
  }
}

/** Tells texts apart without keeping them. Loading a real hash would cost every hook time. */
export function digestOf(text: string): number {
  let digest = 0;
  for (let index = 0; index < text.length; index++)
    digest = (Math.imul(digest, 16_777_619) ^ text.charCodeAt(index)) | 0;
  return digest;
}

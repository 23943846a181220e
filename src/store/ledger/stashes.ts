import type { Ledger } from "./ledger.js";

/** Who made each stash that a repository had at the last look. Null where that is not known. */
export function makers(ledger: Ledger, common: string): Map<string, string | null> {
  const rows = ledger.all<{ id: string; agent: string | null }>("SELECT * FROM stashes WHERE common = ?", common);
  return new Map(rows.map(({ id, agent }) => [id, agent]));
}

export function add(ledger: Ledger, common: string, id: string, agent: string | null): void {
  ledger.run("INSERT OR IGNORE INTO stashes VALUES (?, ?, ?)", common, id, agent);
}

/** False if another process has found it gone first. */
export function remove(ledger: Ledger, common: string, id: string): boolean {
  return ledger.run("DELETE FROM stashes WHERE common = ? AND id = ?", common, id) > 0;
}

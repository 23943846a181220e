import type { Connection } from "../../events/connection.js";

const STEP_PAGES = 200;

/**
 * Steps that rewrite the whole index, each true when no more is needed. A deleted word may still serve
 * as the key of a page until then.
 */
export function mergeSteps(connection: Connection): () => boolean {
  let hasBegun = false;
  const changes = (): number => connection.value<number>("SELECT total_changes()") ?? 0;
  return () => {
    // FTS5 leaves an index of one segment alone, so it is given a second. No event is at position 0.
    if (!hasBegun) connection.run("INSERT INTO search (rowid, text, tags) VALUES (0, 'filler', '')");
    const before = changes();
    connection.run(
      "INSERT INTO search (search, rank) VALUES ('merge', CAST(? AS INTEGER))",
      hasBegun ? STEP_PAGES : -STEP_PAGES,
    );
    const isDone = changes() - before < 2;
    if (!hasBegun) connection.run("INSERT INTO search (search, rowid, text, tags) VALUES ('delete', 0, 'filler', '')");
    hasBegun = true;
    return isDone;
  };
}

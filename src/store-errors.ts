import { dirname } from "node:path";
import { errorCode, PostbookError } from "./errors.js";
import { LIMITS } from "./limits.js";

export function storeIsNewer(evidence: string): PostbookError {
  return new PostbookError(
    "store_newer",
    `A newer Postbook has upgraded the store (${evidence}), so this one cannot use it.`,
    "Restart this session. If that does not help, upgrade Postbook.",
  );
}

/** AppendQueue what SQLite or the file system said about the store into a cause and a next step. */
export function explainStoreError(
  cause: unknown,
  path: string,
  waitedSeconds: number = LIMITS.lockWaitSeconds,
): unknown {
  const code = errorCode(cause);
  const home = dirname(path);
  const unavailable = (message: string, hint: string): PostbookError =>
    new PostbookError("store_unavailable", message, hint, { cause });

  if (/^(SQLITE_FULL|SQLITE_IOERR_SHMSIZE|ENOSPC|EDQUOT)$/.test(code)) {
    return unavailable(`The disk that holds ${home} is full. Nothing was stored.`, "Free some space and try again.");
  }
  if (/^(SQLITE_READONLY|SQLITE_CANTOPEN|SQLITE_PERM|EROFS|EACCES|EPERM)/.test(code)) {
    return unavailable(
      `${home} is read-only for this process. Nothing was stored.`,
      "Make it writable (in a sandbox, add it to the writable roots), or set POSTBOOK_HOME to another folder.",
    );
  }
  if (/^(ENOTDIR|EEXIST|ENOENT)$/.test(code)) {
    return unavailable(
      `${home} is not a folder.`,
      "Set POSTBOOK_HOME to a folder, or to a path where one can be made.",
    );
  }
  if (code.startsWith("SQLITE_BUSY")) {
    return unavailable(
      `Another process has kept ${path} locked for ${waitedSeconds} s. Nothing was stored.`,
      "Look for a stopped process or an open sqlite3 shell that holds it, then try again.",
    );
  }
  if (code.startsWith("SQLITE_IOERR")) {
    return unavailable(
      `The disk failed to read or write ${path} (${code}).`,
      "Check the disk, its quota and any file size limit. Retry with the same retry key, so that nothing is doubled.",
    );
  }
  if (/^SQLITE_(CORRUPT|NOTADB)/.test(code)) {
    const hint = "Keep a copy of the file, then run `postbook verify`; restore a backup if the log itself is hurt.";
    return new PostbookError("store_damaged", `${path} is damaged or is not a Postbook store.`, hint, { cause });
  }
  if (code === "SQLITE_ERROR" && /^no such (table|column)/.test((cause as Error).message)) {
    const message = `A table in ${path} is missing or altered: ${(cause as Error).message}.`;
    return new PostbookError("store_damaged", message, "Rebuild the projections with `postbook replay`.", { cause });
  }
  return cause;
}

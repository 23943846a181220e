import { basename, dirname } from "node:path";
import { errorCode, PostbookError } from "./errors.js";

export function storeIsNewer(evidence: string): PostbookError {
  return new PostbookError(
    "store_newer",
    `A newer Postbook has upgraded the store (${evidence}), so this one cannot use it.`,
    "Restart this session. If that does not help, upgrade Postbook.",
  );
}

/** The command for a store whose log itself cannot be trusted. */
export function logIsDamaged(message: string, path: string, cause?: unknown): PostbookError {
  const hint = basename(path).startsWith("copy-")
    ? "It is only this machine's copy: `postbook backend reset` fetches the log again."
    : "Run `postbook restore BACKUP`. With no backup, `postbook restore --salvage` keeps the log up to the damage.";
  return new PostbookError("store_damaged", message, hint, { cause });
}

export function fileIsDamaged(message: string, cause?: unknown): PostbookError {
  return new PostbookError("store_damaged", message, "`postbook replay` mends it, while agents keep running.", {
    cause,
  });
}

export function storeIsLocked(
  path: string,
  seconds: number,
  holder: number | undefined,
  cause: unknown,
): PostbookError {
  return new PostbookError(
    "store_unavailable",
    `${holder ? `Process ${holder}` : "Another process"} has kept ${path} locked for ${seconds} s. Nothing was stored.`,
    holder
      ? `If it is stopped, as by Ctrl-Z, run \`kill -CONT ${holder}\` or end it. Then try again.`
      : "Look for a stopped process or an open sqlite3 shell that holds it, then try again.",
    { cause },
  );
}

export function isLocked(error: unknown): error is PostbookError {
  return errorCode((error as Error).cause).startsWith("SQLITE_BUSY");
}

export function storeIsReplaced(path: string): PostbookError {
  return new PostbookError(
    "backend_switched",
    `${path} has been deleted or replaced, or found damaged, since this process opened it. Nothing was stored.`,
    "Try again. If this comes back, restart the program or `postbook serve`, and it uses the store that is there now.",
  );
}

/** Turns what SQLite or the file system said about the store into a cause and a next step. */
export function explainStoreError(cause: unknown, path: string): unknown {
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
  if (code.startsWith("SQLITE_IOERR")) {
    return unavailable(
      `The disk failed to read or write ${path} (${code}).`,
      "Check the disk, its quota and any file size limit. Retry with the same retry key, so that nothing is doubled.",
    );
  }
  const { message } = cause as Error;
  if (
    code === "SQLITE_NOTADB" ||
    (code.startsWith("SQLITE_") && /^(malformed database schema|no such table: (events|contents)$)/.test(message))
  )
    return logIsDamaged(`${path} is damaged or is not a Postbook store.`, path, cause);
  if (code.startsWith("SQLITE_CORRUPT")) return fileIsDamaged(`${path} is damaged.`, cause);
  if (code === "SQLITE_ERROR" && /^no such (table|column)/.test(message))
    return fileIsDamaged(`A table in ${path} is missing or altered: ${message}.`, cause);
  return cause;
}

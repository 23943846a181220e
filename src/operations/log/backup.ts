import { existsSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { errorCode, PostbookError } from "../../errors.js";
import { runLong } from "../../events/long-statement.js";
import { BACK_UP_KEYS, keysFolder } from "../../sealed/key-file.js";
import { TEXT } from "../input/fields.js";
import { action } from "../operation.js";

export const backup = action({
  name: "backup",
  description: "Write a consistent copy of the store to a new file, while agents keep working.",
  access: "director",
  reach: "export",
  isLocalOnly: true,
  fields: { file: TEXT },
  required: ["file"],

  async run({ file }, { store: { connection }, home }): Promise<{ file: string; bytes: number; note?: string }> {
    const path = resolve(file);
    if (existsSync(path))
      throw new PostbookError("invalid_input", `${path} exists already.`, "Choose a new file name.");
    const partial = `${path}.${process.pid}.partial`;
    try {
      // SQLite fills an empty file, and would make a new one readable by all.
      writeFileSync(partial, "", { mode: 0o600 });
      await runLong(connection, "VACUUM INTO ?", partial);
      renameSync(partial, path);
    } catch (error) {
      rmSync(partial, { force: true });
      if (errorCode(error) === "store_damaged") throw error;
      const cause = ((error as Error).cause ?? error) as Error;
      throw new PostbookError(
        "invalid_input",
        `${path} cannot be written: ${cause.message}.`,
        "Check the folder and its free space.",
        { cause },
      );
    }
    const note = existsSync(keysFolder(home)) && `${BACK_UP_KEYS}: ${keysFolder(home)}`;
    return { file: path, bytes: statSync(path).size, ...(note && { note }) };
  },
});

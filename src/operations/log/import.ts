import { importLog } from "../../store/import.js";
import { task } from "../operation.js";

/** A task, since the file is on the caller's machine and the roster that would identify anyone is yet to come. */
export const importFile = task("import", (file: string, { store, home }) => importLog(file, store, home));

import { Cell } from "./cell.js";

/** What the last action did. */
export const toast = new Cell<{ text: string } | null>(null);

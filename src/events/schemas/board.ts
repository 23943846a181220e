import { about, COUNT, fields, listOf, SCOPE, TEXT } from "./shape.js";

const WHERE = about("`global`, or `repo:`, `team:` or `direction:` followed by an id", SCOPE);
const CHANGE = fields({ scope: WHERE, key: TEXT, version: COUNT });
const WATCH = fields({ scope: WHERE, patterns: listOf(TEXT) });

export const BOARD_EVENTS = {
  "board.written": CHANGE,
  "board.deleted": CHANGE,
  "board.watched": WATCH,
  "board.unwatched": WATCH,
};

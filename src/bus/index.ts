export { type ErrorCode, PostbookError } from "../errors.js";
export { type Bus, type Change, type Client, type OpenOptions, open } from "./open.js";

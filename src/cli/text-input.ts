import { createReadStream } from "node:fs";
import type { Command } from "commander";
import { errorCode, PostbookError } from "../errors.js";
import { LIMITS } from "../limits.js";
import { bodyTooLarge } from "../operations/input/size.js";

const BYTE_ORDER_MARK_BYTES = 3;

/** A file's text, or standard input's for `-`. It stops reading as soon as the limit is passed. */
export async function readText(file: string): Promise<string> {
  const source = file === "-" ? "Standard input" : file;
  const chunks: Buffer[] = [];
  let bytes = 0;
  try {
    for await (const chunk of file === "-" ? process.stdin : createReadStream(file)) {
      bytes += chunk.length;
      if (bytes > LIMITS.bodyBytes + BYTE_ORDER_MARK_BYTES) throw bodyTooLarge();
      chunks.push(chunk);
    }
    return new TextDecoder("utf-8", { fatal: true }).decode(Buffer.concat(chunks));
  } catch (error) {
    if (error instanceof PostbookError) throw error;
    if (errorCode(error) === "ERR_ENCODING_INVALID_ENCODED_DATA") {
      throw new PostbookError(
        "invalid_input",
        `${source} is not UTF-8 text.`,
        "Save it as UTF-8, or send its path instead.",
      );
    }
    throw new PostbookError(
      "invalid_input",
      `${source} cannot be read: ${(error as Error).message}.`,
      "Check the path.",
    );
  }
}

/** The value itself, or standard input for `-`. */
export async function orStandardInput<Value extends string | undefined>(value: Value): Promise<Value | string> {
  return value === "-" ? readText("-") : value;
}

/** The text of a command that takes it as an argument, from standard input (`-`) or from `--file`. */
export async function textOf(
  argument: string | undefined,
  file: string | undefined,
  command: Command,
): Promise<string> {
  if ((argument === undefined) === (file === undefined)) {
    command.error("Give the text in one way: as an argument, as - for standard input, or with --file.");
  }
  return argument === undefined || argument === "-" ? readText(file ?? "-") : argument;
}

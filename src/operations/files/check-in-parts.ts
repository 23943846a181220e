import { errorCode } from "../../errors.js";
import type { FileCheck } from "./check-files.js";

const GRAVEST_FIRST: FileCheck["verdict"][] = ["refused", "overridden", "warned", "clear"];

/** Judges any number of files, by halving a list that is too much for one call. Others can write in between. */
export async function checkInParts(
  files: string[],
  check: (files: string[]) => Promise<FileCheck>,
): Promise<FileCheck> {
  try {
    return await check(files);
  } catch (error) {
    if (errorCode(error) !== "too_large" || files.length < 2) throw error;
  }
  const half = Math.ceil(files.length / 2);
  const parts = [await checkInParts(files.slice(0, half), check), await checkInParts(files.slice(half), check)];
  return {
    verdict: GRAVEST_FIRST.find((verdict) => parts.some((part) => part.verdict === verdict)) ?? "clear",
    trespasses: parts
      .flatMap(({ trespasses }) => trespasses)
      .sort((left, right) => Number(right.stops) - Number(left.stops)),
  };
}

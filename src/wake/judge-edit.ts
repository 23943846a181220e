import { dirname, relative } from "node:path";
import type { Caller } from "../bus/caller.js";
import type { Door } from "../bus/door.js";
import { errorCode } from "../errors.js";
import { LIMITS } from "../limits.js";
import { rootAbove } from "../machine/jujutsu.js";
import { isWithin, nearestExisting, resolveTyped, throughLinks } from "../machine/paths.js";
import { placeOf } from "../operations/agents/placement.js";
import type { Verdict } from "../operations/changes/stop-once.js";
import { checkFiles, type Trespass } from "../operations/files/check-files.js";
import { mayBeReserved } from "../operations/files/may-be-reserved.js";
import { describeReservation } from "../operations/files/reservation-view.js";
import { tooLong } from "../operations/input/size.js";

const NAMED_FILES = 3;

function describe(trespasses: Trespass[]): string {
  const lines = trespasses
    .slice(0, NAMED_FILES)
    .map(({ file, reservation }) => `${file}: ${describeReservation(reservation, Date.now())}.`);
  return (
    lines.join("\n") + (trespasses.length > NAMED_FILES ? `\nThere are ${trespasses.length - NAMED_FILES} more.` : "")
  );
}

/** A file that is past a limit may be reserved, so its edit is not let through. */
export function judgeEdit(files: string[], caller: Caller, door: Door, agent: string | null = null): Promise<Verdict> {
  return judgeEach(files, caller, door, agent).catch((error) => {
    if (errorCode(error) !== "too_large") throw error;
    return { deny: `Postbook cannot tell whether this file is reserved. ${error.message} ${error.hint}` };
  });
}

/** Each file is judged where it lies, which may be another worktree or repository than the session's. */
async function judgeEach(files: string[], caller: Caller, door: Door, agent: string | null): Promise<Verdict> {
  const trespasses: Trespass[] = [];
  for (const typed of new Set(files)) {
    if (typed.length > LIMITS.textCharacters) throw tooLong("Its name", LIMITS.textCharacters);
    const real = throughLinks(resolveTyped(caller.cwd as string, typed));
    if (!(await door.call(mayBeReserved, { file: real, agent }))) continue;
    const own = throughLinks(caller.cwd as string);
    // Outside git, every folder would be a repository of its own.
    const folder = rootAbove(dirname(real)) ?? (isWithin(real, own) ? own : nearestExisting(dirname(real)));
    const place = await door.call(placeOf, folder);
    const checked = await door.call(
      checkFiles,
      { files: [relative(place.worktree, real)], via: "edit" },
      { ...caller, cwd: place.cwd, checkout: undefined },
    );
    trespasses.push(...checked.trespasses);
  }
  const stopping = trespasses.filter(({ stops }) => stops);
  if (stopping.length > 0) {
    return {
      deny: `Postbook: this is reserved, so do not change it in any other way either. Ask the holder by mail, call reserve with queue, or work on other files.\n${describe(stopping)}`,
    };
  }
  if (trespasses.length === 0) return {};
  return {
    warning: `Postbook: this is reserved in another worktree. You may edit it, but tell the holder: the changes may conflict at the merge.\n${describe(trespasses)}`,
  };
}

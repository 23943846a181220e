import type { Command } from "commander";
import { writeSetting } from "../harnesses/setup/settings-file.js";
import { homePath } from "../machine/paths.js";
import { tidy } from "../operations/input/tidy.js";
import { loadSettings, requireSettingName, SETTINGS, settingsPath } from "../settings.js";
import { EXIT, printFailure } from "./output.js";
import { asDirector, show } from "./perform.js";
import { renderSettings } from "./render/director.js";

export async function configure(
  typed: string | undefined,
  text: string | undefined,
  { unset }: { unset?: boolean },
  command: Command,
): Promise<void> {
  const home = homePath();
  if (unset && (typed === undefined || text !== undefined)) command.error("--unset takes a name and no value.");
  if (typed !== undefined && (unset || text !== undefined)) {
    await asDirector(command, async () => {
      // A mistyped name in the file has to be removable too.
      const value = unset ? undefined : tidy(text, { type: typeof SETTINGS[requireSettingName(typed)].default });
      writeSetting(home, typed, value);
    });
  }
  const { settings, faults } = loadSettings(home);
  const name = typed === undefined || unset ? undefined : requireSettingName(typed);
  if (name) show(command, { name, value: settings[name] }, ({ value }) => String(value));
  else show(command, { file: settingsPath(home), settings }, renderSettings);
  for (const fault of faults) printFailure(fault, command.optsWithGlobals().json);
  if (faults.length > 0) process.exitCode = EXIT.failed;
}
